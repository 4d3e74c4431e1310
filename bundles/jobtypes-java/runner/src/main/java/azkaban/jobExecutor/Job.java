package azkaban.jobExecutor;

import azkaban.utils.Props;

/**
 * The interface that many jobs built for Azkaban implement. Headway finds the methods by name, so
 * implementing it is optional.
 */
public interface Job {
  String getId();

  void run() throws Exception;

  void cancel() throws Exception;

  double getProgress() throws Exception;

  /** Returns the properties to pass to the jobs that depend on this one. */
  Props getJobGeneratedProperties();

  boolean isCanceled();
}

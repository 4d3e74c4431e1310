package azkaban.jobExecutor;

import azkaban.utils.Props;

/** What many jobs built for Azkaban implement. Headway finds the methods by their names. */
public interface Job {
  String getId();

  void run() throws Exception;

  void cancel() throws Exception;

  double getProgress() throws Exception;

  /** What the job's children get as properties. */
  Props getJobGeneratedProperties();

  boolean isCanceled();
}

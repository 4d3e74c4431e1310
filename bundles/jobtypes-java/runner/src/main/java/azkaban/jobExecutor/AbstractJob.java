package azkaban.jobExecutor;

import azkaban.utils.Props;
import org.apache.log4j.Logger;

/** A base for jobs that were built for Azkaban: a name, a logger and no outputs. */
public abstract class AbstractJob implements Job {
  private final String id;
  private final Logger log;
  private volatile double progress;

  protected AbstractJob(String id, Logger log) {
    this.id = id;
    this.log = log;
  }

  @Override
  public String getId() {
    return id;
  }

  @Override
  public double getProgress() throws Exception {
    return progress;
  }

  public void setProgress(double progress) {
    this.progress = progress;
  }

  /** Does nothing by default, because the JVM exits after a kill anyway. */
  @Override
  public void cancel() throws Exception {}

  @Override
  public boolean isCanceled() {
    return false;
  }

  @Override
  public Props getJobGeneratedProperties() {
    return new Props();
  }

  public Logger getLog() {
    return log;
  }

  public void debug(String message) {
    log.debug(message);
  }

  public void debug(String message, Throwable cause) {
    log.debug(message, cause);
  }

  public void info(String message) {
    log.info(message);
  }

  public void info(String message, Throwable cause) {
    log.info(message, cause);
  }

  public void warn(String message) {
    log.warn(message);
  }

  public void warn(String message, Throwable cause) {
    log.warn(message, cause);
  }

  public void error(String message) {
    log.error(message);
  }

  public void error(String message, Throwable cause) {
    log.error(message, cause);
  }
}

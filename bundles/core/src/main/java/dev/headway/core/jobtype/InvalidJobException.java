package dev.headway.core.jobtype;

/**
 * Thrown when a job cannot start because of how it is defined. The message becomes the reason for
 * the attempt's failure, so it should tell the job's author what to change.
 */
public final class InvalidJobException extends Exception {
  private static final long serialVersionUID = 1;

  /** Creates the exception with a message for the job's author. */
  public InvalidJobException(String message) {
    super(message);
  }
}

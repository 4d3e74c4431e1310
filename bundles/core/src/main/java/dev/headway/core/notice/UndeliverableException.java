package dev.headway.core.notice;

/**
 * Thrown when a notice cannot be delivered and a retry would not help. The message says why, and
 * must not contain a secret.
 */
public final class UndeliverableException extends Exception {
  private static final long serialVersionUID = 1;

  /** Creates the exception with a message that says why delivery is impossible. */
  public UndeliverableException(String message) {
    super(message);
  }
}

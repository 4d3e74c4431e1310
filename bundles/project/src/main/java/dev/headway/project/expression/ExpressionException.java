package dev.headway.project.expression;

/** Says why an expression has no value, in a sentence or two. */
public final class ExpressionException extends RuntimeException {
  private static final long serialVersionUID = 1;

  ExpressionException(String cause) {
    // No stack trace is captured, because a shell's own $(...) can cause this exception in every
    // job.
    super(cause, null, false, false);
  }
}

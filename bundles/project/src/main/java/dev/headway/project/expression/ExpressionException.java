package dev.headway.project.expression;

/** Says why an expression has no value, in a sentence or two. */
public final class ExpressionException extends RuntimeException {
  private static final long serialVersionUID = 1;

  ExpressionException(String cause) {
    // The same shell substitution can come up in every job, so no stack trace is taken.
    super(cause, null, false, false);
  }
}

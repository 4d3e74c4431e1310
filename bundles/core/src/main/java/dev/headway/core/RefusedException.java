package dev.headway.core;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Thrown when Headway rejects a request. The message is shown to the user who made the request, so
 * it should say what is wrong and what to do.
 */
public final class RefusedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /**
   * The category of a refusal, which tells the caller whether to change the request or to try again
   * later.
   */
  public enum Kind {
    /** The request is invalid, and will never succeed unless it is changed. */
    INVALID,
    /** The request refers to something that does not exist. */
    NOT_FOUND,
    /** The user does not have the right that the request needs. */
    FORBIDDEN,
    /** The request conflicts with the current state of a project or a run. */
    CONFLICT,
    /** Headway itself or its storage failed. The same request may succeed later. */
    UNAVAILABLE
  }

  private final Kind kind;
  private @Nullable String code;

  private RefusedException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  /** Creates a refusal of the kind {@link Kind#INVALID}. */
  public static RefusedException invalid(String message) {
    return new RefusedException(Kind.INVALID, message, null);
  }

  /** Creates a refusal of the kind {@link Kind#NOT_FOUND}. */
  public static RefusedException notFound(String message) {
    return new RefusedException(Kind.NOT_FOUND, message, null);
  }

  /** Creates a refusal of the kind {@link Kind#FORBIDDEN}. */
  public static RefusedException forbidden(String message) {
    return new RefusedException(Kind.FORBIDDEN, message, null);
  }

  /** Creates a refusal of the kind {@link Kind#CONFLICT}. */
  public static RefusedException conflict(String message) {
    return new RefusedException(Kind.CONFLICT, message, null);
  }

  /**
   * Creates a refusal of the kind {@link Kind#UNAVAILABLE}, with the exception that caused it, if
   * any.
   */
  public static RefusedException unavailable(String message, @Nullable Throwable cause) {
    return new RefusedException(Kind.UNAVAILABLE, message, cause);
  }

  /** Returns the category of this refusal. */
  public Kind kind() {
    return kind;
  }

  /**
   * Sets a machine-readable code, so that a client can recognise this particular refusal and offer
   * the user a way to resolve it. Returns this exception.
   */
  public RefusedException withCode(String name) {
    code = name;
    return this;
  }

  /** Returns the code that {@link #withCode} set, if any. */
  public Optional<String> code() {
    return Optional.ofNullable(code);
  }
}

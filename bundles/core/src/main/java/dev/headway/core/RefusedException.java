package dev.headway.core;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A request that was not carried out. The message is written for the person who made it. */
public final class RefusedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Whose move it is. */
  public enum Kind {
    /** The request can never succeed as it stands. */
    INVALID,
    /** It names something that does not exist. */
    NOT_FOUND,
    /** The user lacks the right. */
    FORBIDDEN,
    /** It clashes with the present state of a project or run. */
    CONFLICT,
    /** The fault is Headway's or its disk's; the same request may work later. */
    UNAVAILABLE
  }

  private final Kind kind;
  private @Nullable String code;

  private RefusedException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public static RefusedException invalid(String message) {
    return new RefusedException(Kind.INVALID, message, null);
  }

  public static RefusedException notFound(String message) {
    return new RefusedException(Kind.NOT_FOUND, message, null);
  }

  public static RefusedException forbidden(String message) {
    return new RefusedException(Kind.FORBIDDEN, message, null);
  }

  public static RefusedException conflict(String message) {
    return new RefusedException(Kind.CONFLICT, message, null);
  }

  public static RefusedException unavailable(String message, @Nullable Throwable cause) {
    return new RefusedException(Kind.UNAVAILABLE, message, cause);
  }

  public Kind kind() {
    return kind;
  }

  /** Names the refusal, for a client that can offer a way past it. */
  public RefusedException withCode(String name) {
    code = name;
    return this;
  }

  public Optional<String> code() {
    return Optional.ofNullable(code);
  }
}

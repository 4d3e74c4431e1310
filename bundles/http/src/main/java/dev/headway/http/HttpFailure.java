package dev.headway.http;

import dev.headway.core.RefusedException;
import org.eclipse.jetty.http.HttpStatus;

/**
 * A request that is rejected at the HTTP level, for example because it is unreadable, too large or
 * unauthenticated.
 */
public final class HttpFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;

  public HttpFailure(int status, String message) {
    super(message);
    this.status = status;
  }

  public int status() {
    return status;
  }

  /** Returns the HTTP status code for a refusal. */
  public static int statusOf(RefusedException refusal) {
    return switch (refusal.kind()) {
      case INVALID -> HttpStatus.BAD_REQUEST_400;
      case FORBIDDEN -> HttpStatus.FORBIDDEN_403;
      case NOT_FOUND -> HttpStatus.NOT_FOUND_404;
      case CONFLICT -> HttpStatus.CONFLICT_409;
      case UNAVAILABLE -> HttpStatus.SERVICE_UNAVAILABLE_503;
    };
  }
}

package dev.headway.http;

/**
 * Aborts a route that cannot answer yet, because the body has not arrived or the request needs the
 * pool for large requests. {@link RequestHandler} calls the route again later, from its start. No
 * thread waits meanwhile.
 */
final class RequestDeferredException extends RuntimeException {
  private static final long serialVersionUID = 1;

  RequestDeferredException() {
    super(null, null, false, false);
  }
}

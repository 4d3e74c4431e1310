package dev.headway.http;

/**
 * Ends a try at a request that cannot be answered yet. {@link RequestHandler} asks the route again,
 * from its start, once the request has what it lacked. No thread waits meanwhile.
 */
final class RequestDeferredException extends RuntimeException {
  private static final long serialVersionUID = 1;

  RequestDeferredException() {
    super(null, null, false, false);
  }
}

package dev.headway.web.http;

/**
 * Ends a try at a request that cannot be answered yet. {@link CallHandler} asks the route again,
 * from its start, once the request has what it lacked. No thread waits meanwhile.
 */
final class Deferral extends RuntimeException {
  private static final long serialVersionUID = 1;

  Deferral() {
    super(null, null, false, false);
  }
}

package dev.headway.http;

import java.util.Set;

/**
 * A service that answers the requests for some paths. A bundle adds routes to the server by
 * registering one.
 */
public interface RouteGroup {
  /** Who calls the routes. That decides which server answers, and on which threads. */
  enum Audience {
    /** Health checks and scrapers. Every server answers at once, on Jetty's own threads. */
    MONITORING,
    /** Workers and their tasks. Every server answers, on threads that users cannot exhaust. */
    WORKERS,
    /** Anybody, for static files that are the same on every server. Every server answers. */
    PUBLIC,
    /** Users. Only the leading server answers, and a standby forwards the request to it. */
    USERS
  }

  /**
   * The paths that this group serves. A path that ends in a slash also matches all the paths below
   * it. The longest match wins.
   */
  Set<String> paths();

  Audience audience();

  /** Handles a request. The implementation must check the caller's credentials itself. */
  Reply answer(Exchange exchange);

  /** The reply to a request that was refused, or that failed inside the server. */
  default Reply failure(int status, String message) {
    return Reply.error(status, message);
  }
}

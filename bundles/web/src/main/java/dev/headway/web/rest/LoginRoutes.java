package dev.headway.web.rest;

import dev.headway.auth.login.Authenticator;
import dev.headway.core.RefusedException;
import dev.headway.http.Reply;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.Routes;

/** The routes with which browsers log in and out. */
record LoginRoutes(Authenticator authenticator) {
  void addTo(Routes routes) {
    routes
        .add(
            "POST /login",
            "logIn",
            "Logs in and sets the session cookie. Needs the name and the password, by Basic authentication.")
        .setsCookie(
            (invocation, none) ->
                Reply.text("").withCookie(Authenticator.COOKIE, logIn(invocation)));
    routes
        .add("DELETE /login", "logOut", "Ends the login that the cookie identifies.")
        .setsCookie(
            (invocation, none) -> {
              refuseCrossSite(invocation);
              invocation.exchange().cookie(Authenticator.COOKIE).ifPresent(authenticator::logOut);
              return authenticator.offerSingleSignOn(
                  Reply.text("").withoutCookie(Authenticator.COOKIE));
            });
  }

  /** A login needs a password and not a token, because the login would outlast the token. */
  private String logIn(Invocation invocation) {
    refuseCrossSite(invocation);
    if (!Authenticator.hasPassword(invocation.exchange())) {
      throw RefusedException.forbidden("A login needs the user's name and password.");
    }
    return authenticator.logIn(invocation.exchange(), invocation.caller());
  }

  private static void refuseCrossSite(Invocation invocation) {
    if (invocation.caller().isCrossSite()) {
      throw RefusedException.forbidden("A browser may ask for this only from Headway's own pages.");
    }
  }
}

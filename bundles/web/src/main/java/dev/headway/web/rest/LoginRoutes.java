package dev.headway.web.rest;

import dev.headway.auth.login.Authenticator;
import dev.headway.core.RefusedException;
import dev.headway.http.Reply;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.Routes;

/** The routes with which browsers log in and out. */
record LoginRoutes(Authenticator identification) {
  void addTo(Routes routes) {
    routes
        .add(
            "POST /login",
            "logIn",
            "Logs in and sets the session cookie. Needs the name and the password, by Basic authentication.")
        .setsCookie((call, none) -> Reply.text("").withCookie(Authenticator.COOKIE, logIn(call)));
    routes
        .add("DELETE /login", "logOut", "Ends the login that the cookie identifies.")
        .setsCookie(
            (call, none) -> {
              refuseCrossSite(call);
              call.exchange().cookie(Authenticator.COOKIE).ifPresent(identification::logOut);
              return Reply.text("").withoutCookie(Authenticator.COOKIE);
            });
  }

  /** A login needs a password and not a token, because the login would outlast the token. */
  private String logIn(Invocation call) {
    refuseCrossSite(call);
    if (!Authenticator.hasPassword(call.exchange())) {
      throw RefusedException.forbidden("A login needs the user's name and password.");
    }
    return identification.logIn(call.exchange(), call.caller());
  }

  private static void refuseCrossSite(Invocation call) {
    if (call.caller().isCrossSite()) {
      throw RefusedException.forbidden("A browser may ask for this only from Headway's own pages.");
    }
  }
}

package dev.headway.web.rest;

import dev.headway.auth.login.Authenticator;
import dev.headway.core.RefusedException;
import dev.headway.http.Reply;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.Routes;

/** Logins, for browsers. */
record LoginRoutes(Authenticator identification) {
  void addTo(Routes routes) {
    routes
        .add(
            "POST /login",
            "logIn",
            "Sets the cookie of a login. Needs the name and the password, as Basic.")
        .setsCookie((call, none) -> Reply.text("").withCookie(Authenticator.COOKIE, logIn(call)));
    routes
        .add("DELETE /login", "logOut", "Ends the login that the cookie stands for.")
        .setsCookie(
            (call, none) -> {
              refuseCrossSite(call);
              call.exchange().cookie(Authenticator.COOKIE).ifPresent(identification::logOut);
              return Reply.text("").withoutCookie(Authenticator.COOKIE);
            });
  }

  /** Not by a token, whose login would outlast it. */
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

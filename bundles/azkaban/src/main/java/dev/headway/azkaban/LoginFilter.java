package dev.headway.azkaban;

import dev.headway.auth.access.Caller;
import dev.headway.auth.login.Authenticator;
import dev.headway.http.Exchange;
import dev.headway.http.Form;
import dev.headway.http.HttpFailure;
import dev.headway.http.Parameters;
import dev.headway.http.Reply;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Logs users in and out, and rejects unauthenticated requests with the exact texts that Azkaban's
 * clients look for.
 */
final class LoginFilter {
  private static final String SESSION = "session.id";
  private static final String INCORRECT = "Incorrect Login. ";

  private final Authenticator authenticator;

  LoginFilter(Authenticator authenticator) {
    this.authenticator = authenticator;
  }

  /** Passes the request to the route if it is authenticated. */
  Reply guard(Exchange exchange, Function<AzkabanRequest, Reply> route) {
    Form form = exchange.form();
    Parameters parameters = form.parameters();
    if (exchange.isPost() && exchange.query().has("password")) {
      return Reply.text(
          "Login error. Send the password in the body, because a URL ends up in logs.");
    }
    if (exchange.isPost() && parameters.is("action", "login")) {
      return logIn(exchange, parameters);
    }
    List<String> ids =
        Stream.concat(
                exchange.cookie(Authenticator.COOKIE).stream(),
                parameters.optional(SESSION).stream())
            .toList();
    if (!exchange.isPost() && parameters.has("logout")) {
      return logOut(exchange, ids);
    }
    Function<Caller, Reply> serve =
        caller -> route.apply(new AzkabanRequest(caller, exchange, form));
    Optional<Caller> caller =
        ids.stream()
            .flatMap(id -> authenticator.byLogin(exchange, id).stream())
            .findFirst()
            .or(() -> authenticator.byHeader(exchange));
    if (caller.isPresent()) {
      return serve.apply(caller.get());
    }
    if (exchange.isPost() && parameters.has("username") && parameters.has("password")) {
      return withPassword(
          exchange, parameters, serve, message -> Reply.text("Login error: " + message));
    }
    return rejectUnauthenticated(exchange, form);
  }

  private Reply logIn(Exchange exchange, Parameters parameters) {
    if (authenticator.isCrossSite(exchange)) {
      return AjaxReply.error(INCORRECT + "A browser may log in only from Headway's own page.")
          .toReply();
    }
    return withPassword(
        exchange,
        parameters,
        caller -> {
          String id = authenticator.logIn(exchange, caller);
          return new AjaxReply()
              .with("status", "success")
              .with(SESSION, id)
              .toReply()
              .withCookie(Authenticator.COOKIE, id);
        },
        message -> AjaxReply.error(message).toReply());
  }

  private Reply logOut(Exchange exchange, List<String> ids) {
    if (authenticator.isCrossSite(exchange)) {
      return Reply.redirect("/");
    }
    ids.forEach(authenticator::logOut);
    return Reply.redirect("/").withoutCookie(Authenticator.COOKIE);
  }

  private Reply withPassword(
      Exchange exchange,
      Parameters parameters,
      Function<Caller, Reply> ifRight,
      Function<String, Reply> ifWrong) {
    Optional<Caller> caller;
    try {
      caller =
          authenticator.byPassword(
              exchange,
              parameters.all().getOrDefault("username", ""),
              parameters.all().getOrDefault("password", ""));
    } catch (HttpFailure throttled) {
      return ifWrong.apply(INCORRECT + throttled.getMessage());
    }
    return caller
        .map(ifRight)
        .orElseGet(() -> ifWrong.apply(INCORRECT + Authenticator.WRONG_CREDENTIALS));
  }

  private Reply rejectUnauthenticated(Exchange exchange, Form form) {
    if (form.isMultipart()) {
      return Reply.text("Login error. Need username and password");
    }
    if (exchange.isPost()
        && exchange
            .header("X-Requested-With")
            .filter("XMLHttpRequest"::equalsIgnoreCase)
            .isPresent()) {
      return new AjaxReply()
          .with("status", "error")
          .with("action", "login")
          .with("message", "Invalid Session. Please log in again.")
          .toReply();
    }
    return !exchange.isPost() && form.parameters().has("ajax")
        ? AjaxReply.error("session").toReply()
        : AzkabanPages.login(exchange, authenticator.singleSignOnUrl().isPresent());
  }
}

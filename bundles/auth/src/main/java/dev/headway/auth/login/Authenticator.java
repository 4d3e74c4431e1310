package dev.headway.auth.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.auth.access.Caller;
import dev.headway.auth.user.UserRegistry;
import dev.headway.core.Settings;
import dev.headway.core.user.User;
import dev.headway.http.Exchange;
import dev.headway.http.HttpFailure;
import dev.headway.http.Reply;
import dev.headway.internal.settings.OidcSettings;
import dev.headway.internal.settings.ServerSettings;
import dev.headway.internal.store.AuditLog;
import dev.headway.internal.store.LoginStore;
import dev.headway.internal.store.UserStore;
import dev.headway.internal.user.SingleSignOn;
import java.time.Clock;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpStatus;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Authenticates requests, for both HTTP APIs. */
@Component(service = Authenticator.class)
public final class Authenticator {
  public static final String COOKIE = "azkaban.browser.session.id";
  public static final String WRONG_CREDENTIALS = "The user name or the password is wrong.";
  private static final int MAX_NAME_LENGTH = 256;
  private static final String ACCEPTED_PASSWORD_ATTRIBUTE = "headway.accepted.password";

  private final UserRegistry users;
  private final LoginSessions logins;
  private final ApiTokens tokens;
  private final AuditLog audit;
  private final LoginThrottle throttle;
  private final Clock clock;
  private final Optional<String> publicUrl;
  private final boolean hasSingleSignOn;

  @Activate
  public Authenticator(
      @Reference(target = Settings.WEB) Settings settings,
      @Reference UserRegistry users,
      @Reference LoginStore loginStore,
      @Reference UserStore userStore,
      @Reference AuditLog audit) {
    this.users = users;
    this.logins = new LoginSessions(settings, loginStore);
    this.tokens = new ApiTokens(userStore, settings.clock());
    this.audit = audit;
    this.clock = settings.clock();
    this.throttle = new LoginThrottle(clock);
    this.publicUrl = ServerSettings.PUBLIC_URL.from(settings);
    this.hasSingleSignOn = OidcSettings.ISSUER.isSetIn(settings);
  }

  /**
   * Authenticates by the API token or the password in the Authorization header. Throws an {@link
   * HttpFailure} for a token that may only upload.
   */
  public Optional<Caller> byHeader(Exchange exchange) {
    Optional<Caller> caller = byHeaderForUpload(exchange);
    if (caller.filter(found -> found.uploadsOnlyTo().isPresent()).isPresent()) {
      throw new HttpFailure(
          HttpStatus.FORBIDDEN_403,
          "This token can only upload to one project, as with 'headway upload'.");
    }
    return caller;
  }

  /** As {@link #byHeader}, for a route that checks {@link Caller#uploadsOnlyTo} itself. */
  public Optional<Caller> byHeaderForUpload(Exchange exchange) {
    users.refresh();
    Optional<Caller> bearer =
        credentials(exchange, "Bearer")
            .flatMap(tokens::find)
            .flatMap(
                token ->
                    (token.name().equals(UserStore.Token.LOGIN_TOKEN_NAME)
                            ? users.findForLogin(token.user())
                            : users.find(token.user()))
                        .map(
                            user ->
                                new Caller(
                                    user,
                                    isCrossSite(exchange),
                                    token.uploadsTo() < 0
                                        ? OptionalLong.empty()
                                        : OptionalLong.of(token.uploadsTo()))));
    return bearer.or(
        () ->
            credentials(exchange, "Basic")
                .map(Authenticator::nameAndPassword)
                .flatMap(pair -> byPassword(exchange, pair[0], pair[1])));
  }

  public static boolean hasPassword(Exchange exchange) {
    return credentials(exchange, "Basic").isPresent();
  }

  private static Optional<String> credentials(Exchange exchange, String scheme) {
    return exchange
        .header("Authorization")
        .map(value -> value.split(" +", 2))
        .filter(words -> words.length == 2 && words[0].equalsIgnoreCase(scheme))
        .map(words -> words[1]);
  }

  private static String[] nameAndPassword(String encoded) {
    try {
      String[] pair = new String(Base64.getDecoder().decode(encoded), UTF_8).split(":", 2);
      return new String[] {pair[0], pair.length > 1 ? pair[1] : ""};
    } catch (IllegalArgumentException e) {
      throw new HttpFailure(
          HttpStatus.BAD_REQUEST_400, "The Authorization header is not valid Base64.");
    }
  }

  public Optional<Caller> byCookie(Exchange exchange) {
    return exchange.cookie(COOKIE).flatMap(id -> byLogin(exchange, id));
  }

  /**
   * Returns the caller of a request that is still being answered, with the user's current rights. A
   * password is not verified again, because that check is deliberately slow.
   */
  public Optional<Caller> reauthenticate(Exchange exchange, Caller caller) {
    if (hasPassword(exchange)) {
      return users.find(caller.name()).map(user -> new Caller(user, caller.isCrossSite()));
    }
    return byHeader(exchange).or(() -> byCookie(exchange));
  }

  public Optional<Caller> byLogin(Exchange exchange, String id) {
    users.refresh();
    return logins
        .find(id)
        .flatMap(
            login ->
                users
                    .findForLogin(login.user())
                    .map(user -> caller(exchange, user, login.isBrowserLogin())));
  }

  /** Authenticates by password. Throws an {@link HttpFailure} after too many wrong passwords. */
  public Optional<Caller> byPassword(Exchange exchange, String name, String password) {
    if (name.isBlank() || name.length() > MAX_NAME_LENGTH || password.isEmpty()) {
      return Optional.empty();
    }
    // The password check is deliberately slow and a route may be called several times for one
    // request, so an accepted password is remembered in the request.
    List<String> pair = List.of(name, password);
    if (pair.equals(exchange.attributes().getAttribute(ACCEPTED_PASSWORD_ATTRIBUTE))) {
      return users.find(name).map(user -> caller(exchange, user, false));
    }
    String address = exchange.clientAddress();
    // Only known names are audited, because an unknown name may be a password typed into the wrong
    // field.
    Runnable onThrottled =
        () ->
            users
                .find(name)
                .ifPresent(
                    user ->
                        audit.add(
                            clock.millis(),
                            user.name(),
                            -1,
                            "LOGIN",
                            "Logins from "
                                + address
                                + " are slowed, after too many wrong passwords."));
    Optional<User> known =
        throttle.check(name, address, () -> users.authenticate(name, password), onThrottled);
    known.ifPresent(user -> exchange.attributes().setAttribute(ACCEPTED_PASSWORD_ATTRIBUTE, pair));
    return known.map(user -> caller(exchange, user, false));
  }

  /** Starts a login, and returns its session id. */
  public String logIn(Exchange exchange, Caller caller) {
    return audited(
        exchange,
        caller.name(),
        "Logged in",
        () -> logins.open(caller.name(), originOf(exchange) != RequestOrigin.UNKNOWN));
  }

  /**
   * Starts a browser's login for a user whom the provider of single sign-on has confirmed, and
   * returns its session id.
   */
  public String logInBrowser(Exchange exchange, String user) {
    return audited(
        exchange, user, "Logged in through single sign-on", () -> logins.open(user, true));
  }

  /**
   * Issues the token of {@code headway login} to a user whom the provider of single sign-on has
   * confirmed.
   */
  public ApiTokens.Issued logInCommandLine(Exchange exchange, String user) {
    ApiTokens.Issued issued =
        tokens.generate(
            user, UserStore.Token.LOGIN_TOKEN_NAME, Optional.empty(), OptionalLong.empty());
    return audited(
        exchange,
        user,
        "Got the token %s through single sign-on".formatted(issued.token().id()),
        () -> {
          tokens.store(issued);
          return issued;
        });
  }

  private <T> T audited(Exchange exchange, String user, String action, Supplier<T> login) {
    String message = action + " from " + exchange.clientAddress() + ".";
    return audit.with(
        createdId -> AuditLog.Entry.of(clock.millis(), user, -1, "LOGIN", message), login);
  }

  /** Tells a client that is not logged in where single sign-on starts, if the site has that. */
  public Reply offerSingleSignOn(Reply reply) {
    return singleSignOnUrl().map(url -> reply.withHeader(SingleSignOn.HEADER, url)).orElse(reply);
  }

  /** Returns the URL at which a browser starts single sign-on, if the site has that. */
  public Optional<String> singleSignOnUrl() {
    return publicUrl
        .filter(any -> hasSingleSignOn)
        .map(url -> url.replaceFirst("/+$", "") + SingleSignOn.LOGIN);
  }

  public void logOut(String id) {
    logins.close(id);
  }

  public boolean isCrossSite(Exchange exchange) {
    return originOf(exchange) == RequestOrigin.ELSEWHERE;
  }

  private Caller caller(Exchange exchange, User user, boolean isBrowserLogin) {
    return new Caller(
        user,
        isBrowserLogin ? originOf(exchange) != RequestOrigin.OWN_PAGE : isCrossSite(exchange));
  }

  private RequestOrigin originOf(Exchange exchange) {
    return RequestOrigin.of(exchange::header, publicUrl);
  }
}

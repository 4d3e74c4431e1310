package dev.headway.oidc;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.gson.Gson;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.id.State;
import dev.headway.auth.login.ApiTokens;
import dev.headway.auth.login.Authenticator;
import dev.headway.auth.user.UserRegistry;
import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.http.Exchange;
import dev.headway.http.Parameters;
import dev.headway.http.Reply;
import dev.headway.http.RouteGroup;
import dev.headway.internal.settings.OidcSettings;
import dev.headway.internal.user.SingleSignOn;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The routes below {@code /sso/}. A browser reaches them by navigating, so they are not part of the
 * API.
 */
@Component(immediate = true)
public final class SignOnRoutes implements RouteGroup {
  static final String CALLBACK = SingleSignOn.ROOT + "callback";
  private static final String LOGOUT = SingleSignOn.ROOT + "logout";
  private static final String BACK_CHANNEL = SingleSignOn.ROOT + "backchannel-logout";

  private static final Logger LOG = LoggerFactory.getLogger(SignOnRoutes.class);

  /** Some providers want the ID token back at a logout. A browser drops a cookie of 4 KB. */
  private static final String ID_TOKEN_COOKIE = "headway.sso.token";

  private static final int MAX_COOKIE_LENGTH = 3500;
  private static final int THREADS = 4;
  private static final int MAX_WAITING = 100;

  /** A login on the command line that has not collected its token yet. */
  private record Unclaimed(String user, String challenge) {}

  private final UserRegistry users;

  private final Authenticator authenticator;
  private final Optional<IdentityProvider> provider;
  private final String issuer;
  private final Cache<String, Unclaimed> codes =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(5)).maximumSize(10_000).build();

  /** A provider should refuse a code that has been used, but a login does not depend on that. */
  private final Cache<State, Boolean> completed =
      Caffeine.newBuilder().expireAfterWrite(PendingLogin.LIFETIME).maximumSize(100_000).build();

  /** A provider that hangs must not hold the threads on which local users log in. */
  private final ThreadPoolExecutor calls =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          1,
          TimeUnit.MINUTES,
          new LinkedBlockingQueue<>(MAX_WAITING),
          work -> new Thread(work, "single sign-on"));

  @Activate
  public SignOnRoutes(
      @Reference(target = Settings.WEB) Settings settings,
      @Reference UserRegistry users,
      @Reference Authenticator authenticator)
      throws IOException {
    this.users = users;
    this.authenticator = authenticator;
    this.issuer = OidcSettings.ISSUER.from(settings).orElse("");
    // An IDE starts this bundle whatever the settings say.
    this.provider =
        issuer.isEmpty()
            ? Optional.empty()
            : Optional.of(
                new IdentityProvider(
                    ClientConfiguration.of(settings),
                    new ClaimReader(
                        OidcSettings.NAME_CLAIM.from(settings),
                        OidcSettings.GROUPS_CLAIM.from(settings),
                        settings.clock())));
    calls.allowCoreThreadTimeOut(true);
  }

  @Override
  public Set<String> paths() {
    return provider.isPresent() ? Set.of(SingleSignOn.ROOT) : Set.of();
  }

  @Override
  public Audience audience() {
    return Audience.USERS;
  }

  @Override
  public Reply answer(Exchange exchange) {
    return switch (exchange.method() + " " + exchange.path()) {
      case "GET " + SingleSignOn.LOGIN -> startLogin(exchange);
      case "GET " + CALLBACK -> finishLogin(exchange);
      case "GET " + LOGOUT -> logOut(exchange);
      case "POST " + SingleSignOn.TOKEN -> grantToken(exchange);
      case "POST " + BACK_CHANNEL -> acceptLogout(exchange);
      default -> failure(HttpURLConnection.HTTP_NOT_FOUND, "There is no such page.");
    };
  }

  private Reply startLogin(Exchange exchange) {
    PendingLogin login = PendingLogin.start(exchange.query());
    return afterCall(
        idp -> idp.loginUrl(login), url -> login.remember(Reply.redirect(url.toString())));
  }

  private Reply finishLogin(Exchange exchange) {
    Parameters query = exchange.query();
    PendingLogin login =
        query
            .optional("state")
            .flatMap(state -> PendingLogin.find(exchange, state))
            .orElseThrow(
                () ->
                    RefusedException.invalid(
                        "This login was not started in this browser, has been used, or took too long. Start again."));
    if (query.has("error")) {
      throw RefusedException.forbidden(
          "The provider refused the login: %s."
              .formatted(
                  query
                      .optional("error_description")
                      .or(() -> query.optional("error"))
                      .orElse("it gave no cause")));
    }
    if (!query.optional("iss").orElse(issuer).equals(issuer)) {
      throw RefusedException.forbidden(
          "The answer came from another issuer than %s.".formatted(issuer));
    }
    String code =
        query
            .optional("code")
            .filter(text -> !text.isBlank())
            .orElseThrow(() -> RefusedException.invalid("The provider sent no code."));
    return afterCall(
        idp -> idp.redeem(code, login),
        identity -> {
          if (completed.asMap().putIfAbsent(login.state(), true) != null) {
            throw RefusedException.forbidden("This login has already been used. Start again.");
          }
          String user = users.admit(identity.user()).name();
          String challenge = login.challenge();
          return login.forget(
              challenge == null
                  ? toConsole(exchange, user, identity.idToken(), login.next())
                  : toCommandLine(new Unclaimed(user, challenge), login.port()));
        });
  }

  private Reply toConsole(Exchange exchange, String user, String idToken, String next) {
    return Reply.redirect(next)
        .withCookie(Authenticator.COOKIE, authenticator.logInBrowser(exchange, user))
        .withLaxCookie(
            ID_TOKEN_COOKIE,
            idToken.length() <= MAX_COOKIE_LENGTH ? idToken : "",
            LOGOUT,
            Duration.ofDays(30));
  }

  /**
   * The code goes only to the browser's own machine, so whoever sent the user a link to log in
   * cannot collect it.
   */
  private Reply toCommandLine(Unclaimed login, int port) {
    String code = new Secret().getValue();
    codes.put(code, login);
    return port == 0
        ? SignOnPages.code(code)
        : Reply.redirect("http://127.0.0.1:%d/?code=%s".formatted(port, code));
  }

  private Reply grantToken(Exchange exchange) {
    Parameters form = exchange.form().parameters();
    Unclaimed login = codes.asMap().remove(form.optional("code").orElse(""));
    if (login == null
        || !login
            .challenge()
            .equals(SingleSignOn.challengeOf(form.optional("verifier").orElse("")))) {
      return Reply.error(
          HttpURLConnection.HTTP_FORBIDDEN,
          "The code is wrong, has been used, or has expired. Log in again.");
    }
    ApiTokens.Issued issued = authenticator.logInCommandLine(exchange, login.user());
    return Reply.json(
        new Gson()
            .toJson(new SingleSignOn.Grant(login.user(), issued.token().id(), issued.text())));
  }

  /** The console has ended Headway's own login before it comes here. */
  private Reply logOut(Exchange exchange) {
    if (authenticator.isCrossSite(exchange)) {
      return Reply.redirect("/");
    }
    Optional<String> idToken = exchange.cookie(ID_TOKEN_COOKIE).filter(token -> !token.isEmpty());
    return afterCall(
        idp -> {
          try {
            return idp.logoutUrl(idToken).map(URI::toString).orElse("/");
          } catch (RefusedException e) {
            LOG.warn("A user could not be logged out at the provider. {}", e.getMessage());
            return "/";
          }
        },
        url -> Reply.redirect(url).withLaxCookie(ID_TOKEN_COOKIE, "", LOGOUT, Duration.ZERO));
  }

  private Reply acceptLogout(Exchange exchange) {
    String token = exchange.form().parameters().optional("logout_token").orElse("");
    return afterCall(
        idp -> idp.loggedOutSubject(token),
        subject -> {
          users.endLogins(
              issuer,
              subject.orElseThrow(
                  () -> RefusedException.invalid("The logout token must name the user in 'sub'.")));
          return Reply.text("");
        });
  }

  /** Calls the provider on its own threads, and builds the reply on the request's. */
  private <T> Reply afterCall(Function<IdentityProvider, T> call, Function<T, Reply> reply) {
    try {
      return Reply.later(
          CompletableFuture.supplyAsync(() -> call.apply(provider.orElseThrow()), calls)
              .thenApply(result -> () -> reply.apply(result)));
    } catch (RejectedExecutionException e) {
      throw RefusedException.unavailable(
          "Too many logins are waiting for the provider. Local users can still log in with a password.",
          e);
    }
  }

  @Override
  public Reply failure(int status, String message) {
    LOG.info("A request for single sign-on failed: {}", message.replaceAll("\\p{Cntrl}", " "));
    return SignOnPages.failure(status, message);
  }

  @Deactivate
  public void stop() {
    calls.shutdownNow();
  }
}

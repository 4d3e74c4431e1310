package dev.headway.oidc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.Nonce;
import dev.headway.core.RefusedException;
import dev.headway.http.Exchange;
import dev.headway.http.Parameters;
import dev.headway.http.Reply;
import dev.headway.internal.io.Hashes;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A login that has been sent to the provider. Only the browser keeps it, in a cookie, so it
 * survives a failover and costs the server nothing. The state, the nonce and the verifier all
 * follow from its secret, and none of them reveals that.
 *
 * @param next the console's page to return to
 * @param challenge the challenge of {@code headway login}, or null for a login to the console
 * @param port where that command listens on the browser's machine, or 0 if the user copies the code
 */
record PendingLogin(String secret, String next, @Nullable String challenge, int port) {
  static final Duration LIFETIME = Duration.ofMinutes(15);

  private static final Gson GSON = new Gson();

  /**
   * A browser reads two slashes, or a slash and a backslash, as the start of another site's name.
   */
  private static final Pattern OWN_PAGE = Pattern.compile("/(?![/\\\\])[!-~]{0,1500}");

  /** A cookie is checked like a request, because the browser's user can change it. */
  PendingLogin {
    next = next != null && OWN_PAGE.matcher(next).matches() ? next : "/";
    if (secret == null
        || (challenge != null && !challenge.matches("[0-9a-f]{64}"))
        || port < 0
        || port > 65_535) {
      throw RefusedException.invalid("The link to log in is malformed.");
    }
  }

  static PendingLogin start(Parameters query) {
    String port = query.optional("port").orElse("0");
    return new PendingLogin(
        new Secret().getValue(),
        query.optional("next").orElse("/"),
        query.optional("challenge").orElse(null),
        port.matches("\\d{1,5}") ? Integer.parseInt(port) : -1);
  }

  /** Returns the login that this browser started with that state. */
  static Optional<PendingLogin> find(Exchange exchange, String state) {
    try {
      return exchange
          .cookie(cookieName(state))
          .map(
              value ->
                  GSON.fromJson(
                      new String(Base64.getUrlDecoder().decode(value), UTF_8), PendingLogin.class))
          .filter(login -> login.state().getValue().equals(state));
    } catch (RuntimeException malformed) {
      return Optional.empty();
    }
  }

  /** Each login has its own cookie, because several tabs may log in at once. */
  private static String cookieName(String state) {
    return "headway.sso." + Hashes.of(state).substring(0, 12);
  }

  Reply remember(Reply reply) {
    return reply.withLaxCookie(
        cookieName(state().getValue()),
        Base64.getUrlEncoder().withoutPadding().encodeToString(GSON.toJson(this).getBytes(UTF_8)),
        SignOnRoutes.CALLBACK,
        LIFETIME);
  }

  Reply forget(Reply reply) {
    return reply.withLaxCookie(
        cookieName(state().getValue()), "", SignOnRoutes.CALLBACK, Duration.ZERO);
  }

  State state() {
    return new State(Hashes.of("state " + secret));
  }

  Nonce nonce() {
    return new Nonce(Hashes.of("nonce " + secret));
  }

  CodeVerifier verifier() {
    return new CodeVerifier(Hashes.of("verifier " + secret));
  }
}

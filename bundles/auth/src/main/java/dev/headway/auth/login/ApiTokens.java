package dev.headway.auth.login;

import dev.headway.auth.user.Passwords;
import dev.headway.internal.store.UserStore;
import java.time.Clock;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Optional;
import java.util.OptionalLong;

/** API tokens. Only a hash is stored; a token is random and long, so a fast hash is enough. */
public final class ApiTokens {
  /** This prefix lets a secret scanner recognise a token that was committed by mistake. */
  private static final String PREFIX = "hwt_";

  private final UserStore store;
  private final Clock clock;

  /** A new token, with the text that is never shown again. */
  public record Issued(UserStore.Token token, String text) {}

  public ApiTokens(UserStore store, Clock clock) {
    this.store = store;
    this.clock = clock;
  }

  /** Generates a token. It is valid only after {@link #store} has been called. */
  public Issued generate(
      String user, String name, Optional<Duration> lifetime, OptionalLong uploadsTo) {
    String text = PREFIX + Passwords.randomToken();
    long now = clock.millis();
    UserStore.Token token =
        new UserStore.Token(
            Passwords.randomToken().substring(0, 12),
            user,
            name,
            now,
            lifetime.map(time -> now + time.toMillis()).orElse(-1L),
            uploadsTo.orElse(-1));
    return new Issued(token, text);
  }

  public void store(Issued issued) {
    store.addToken(issued.token(), hash(issued.text()));
  }

  Optional<UserStore.Token> find(String text) {
    return store
        .findToken(hash(text))
        .filter(token -> token.expiryTime() < 0 || token.expiryTime() > clock.millis());
  }

  private static String hash(String text) {
    return HexFormat.of().formatHex(Passwords.sha256(text));
  }
}

package dev.headway.auth.login;

import dev.headway.auth.user.Passwords;
import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.io.Hashes;
import dev.headway.internal.settings.UserSettings;
import dev.headway.internal.store.LoginStore;
import dev.headway.internal.time.Timeline;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The login sessions. A login expires after it has been idle for a while, and survives a restart.
 */
public final class LoginSessions {
  /**
   * How far the stored expiry time may lag behind the real one, and so how much idle time a restart
   * can cost a login. Storing it at every use would make every request a write.
   */
  private static final long MAX_UNSAVED_MILLIS = 60_000;

  private record CachedLogin(LoginStore.Login login, long storedExpiryTime) {}

  private final LoginStore store;
  private final Clock clock;
  private final long idleMillis;
  private final Map<String, CachedLogin> byHash = new ConcurrentHashMap<>();

  public LoginSessions(Settings settings, LoginStore store) {
    this.store = store;
    this.clock = settings.clock();
    this.idleMillis = UserSettings.SESSION_IDLE_MILLIS.from(settings);
  }

  /** Starts a login for a user whose password was accepted, and returns its session id. */
  String open(String user, boolean isBrowserLogin) {
    Timeline time = Timeline.of(clock);
    byHash.values().removeIf(cached -> hasExpired(cached, time));
    String id = Passwords.randomToken();
    store.add(
        Hashes.of(id),
        new LoginStore.Login(user, isBrowserLogin, time.now() + idleMillis),
        time.before(Duration.ofMillis(idleMillis)) + idleMillis);
    return id;
  }

  /** Returns the login unless it has expired. The look-up counts as activity and extends it. */
  Optional<LoginStore.Login> find(String id) {
    return Optional.ofNullable(byHash.compute(Hashes.of(id), this::touch)).map(CachedLogin::login);
  }

  private @Nullable CachedLogin touch(String hash, @Nullable CachedLogin previous) {
    Timeline time = Timeline.of(clock);
    long now = time.now();
    // Always read the store, because only the store knows whether the login was ended, for example
    // by a password change.
    CachedLogin cached =
        store
            .find(hash)
            .map(login -> previous != null ? previous : new CachedLogin(login, login.expiryTime()))
            .orElse(null);
    if (cached == null || hasExpired(cached, time)) {
      return null;
    }
    long stored = cached.storedExpiryTime();
    if (Math.abs(now + idleMillis - stored) > MAX_UNSAVED_MILLIS) {
      stored = now + idleMillis;
      try {
        store.extend(hash, stored);
      } catch (RefusedException storeUnavailable) {
        // The store cannot be written, but requests that only read should still be served.
      }
    }
    return new CachedLogin(
        new LoginStore.Login(
            cached.login().user(), cached.login().isBrowserLogin(), now + idleMillis),
        stored);
  }

  private boolean hasExpired(CachedLogin cached, Timeline time) {
    return time.elapsedSince(cached.login().expiryTime() - idleMillis) >= idleMillis;
  }

  void close(String id) {
    store.delete(Hashes.of(id));
    byHash.remove(Hashes.of(id));
  }
}

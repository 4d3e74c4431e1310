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

/** Who is logged in. A login lapses when it has been idle for a while, and outlasts a restart. */
public final class Logins {
  /**
   * How much of a login's idle time a restart may cost it. Storing each use would make every
   * request a write.
   */
  private static final long UNSTORED_MILLIS = 60_000;

  private record Known(LoginStore.Login login, long storedLapseTime) {}

  private final LoginStore store;
  private final Clock clock;
  private final long idleMillis;
  private final Map<String, Known> byHash = new ConcurrentHashMap<>();

  public Logins(Settings settings, LoginStore store) {
    this.store = store;
    this.clock = settings.clock();
    this.idleMillis = UserSettings.SESSION_IDLE_MILLIS.from(settings);
  }

  /** Logs in a user whose password was accepted, and returns the id that stands for the login. */
  String open(String user, boolean isOfBrowser) {
    Timeline time = Timeline.of(clock);
    byHash.values().removeIf(known -> hasLapsed(known, time));
    String id = Passwords.randomToken();
    store.add(
        Hashes.of(id),
        new LoginStore.Login(user, isOfBrowser, time.now() + idleMillis),
        time.before(Duration.ofMillis(idleMillis)) + idleMillis);
    return id;
  }

  /** A login that has not lapsed. Asking counts as activity. */
  Optional<LoginStore.Login> find(String id) {
    return Optional.ofNullable(byHash.compute(Hashes.of(id), this::use)).map(Known::login);
  }

  private @Nullable Known use(String hash, @Nullable Known remembered) {
    Timeline time = Timeline.of(clock);
    long now = time.now();
    // Only the store knows whether it has been ended, as by a new password.
    Known known =
        store
            .find(hash)
            .map(login -> remembered != null ? remembered : new Known(login, login.lapseTime()))
            .orElse(null);
    if (known == null || hasLapsed(known, time)) {
      return null;
    }
    long stored = known.storedLapseTime();
    if (Math.abs(now + idleMillis - stored) > UNSTORED_MILLIS) {
      stored = now + idleMillis;
      try {
        store.extend(hash, stored);
      } catch (RefusedException storeIsAway) {
        // What can still be read is still served.
      }
    }
    return new Known(
        new LoginStore.Login(known.login().user(), known.login().isOfBrowser(), now + idleMillis),
        stored);
  }

  private boolean hasLapsed(Known known, Timeline time) {
    return time.elapsedSince(known.login().lapseTime() - idleMillis) >= idleMillis;
  }

  void close(String id) {
    store.delete(Hashes.of(id));
    byHash.remove(Hashes.of(id));
  }
}

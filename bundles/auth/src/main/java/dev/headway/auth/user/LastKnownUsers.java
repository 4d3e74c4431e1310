package dev.headway.auth.user;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.user.User;
import dev.headway.internal.user.KnownUsers;
import dev.headway.internal.user.UserOrigin;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/**
 * Distinguishes a user who no longer exists from a user whose source is temporarily unavailable.
 */
@Component
public final class LastKnownUsers implements KnownUsers {
  /** After a directory takes longer than this to fail, no directory is queried for a while. */
  private static final Duration SLOW_FAILURE = Duration.ofSeconds(1);

  private static final Duration BACKOFF = Duration.ofSeconds(30);

  private final UserRegistry users;
  private final Map<String, User> directoryUsers = new ConcurrentHashMap<>();
  private volatile long backoffEndNanos = System.nanoTime();
  private volatile boolean hasAllDirectories;

  @Activate
  public LastKnownUsers(@Reference UserRegistry users) {
    this.users = users;
  }

  @Reference(
      target = Settings.TICKS,
      cardinality = ReferenceCardinality.OPTIONAL,
      policy = ReferencePolicy.DYNAMIC)
  public void setStarted(Settings settings) {
    hasAllDirectories = true;
  }

  public void unsetStarted(Settings settings) {
    hasAllDirectories = false;
  }

  @Override
  public Optional<User> find(String name) {
    return isLocalUser(name) ? users.find(name) : queryDirectories(name);
  }

  @Override
  public Optional<User> findCached(String name) {
    return isLocalUser(name)
        ? users.find(name)
        : Optional.ofNullable(directoryUsers.get(name)).or(() -> queryDirectories(name));
  }

  /**
   * Whether the store or the users file defines the user. Throws while the file is missing, because
   * it gives rights to users of every source, so nobody's rights are known without it.
   */
  private boolean isLocalUser(String name) {
    if (users.isFileTemporarilyMissing()) {
      throw RefusedException.unavailable("The users file is temporarily missing.", null);
    }
    return users.originOf(name) != UserOrigin.DIRECTORY;
  }

  private Optional<User> queryDirectories(String name) {
    long start = System.nanoTime();
    if (!hasAllDirectories || start - backoffEndNanos < 0) {
      throw RefusedException.unavailable(
          "The user directories cannot be queried at present.", null);
    }
    try {
      Optional<User> user = users.find(name);
      user.ifPresentOrElse(
          found -> directoryUsers.put(name, found), () -> directoryUsers.remove(name));
      return user;
    } catch (RuntimeException e) {
      if (System.nanoTime() - start > SLOW_FAILURE.toNanos()) {
        backoffEndNanos = System.nanoTime() + BACKOFF.toNanos();
      }
      throw RefusedException.unavailable("A directory does not answer.", e);
    }
  }
}

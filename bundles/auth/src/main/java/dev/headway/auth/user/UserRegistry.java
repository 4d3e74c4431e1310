package dev.headway.auth.user;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.headway.core.Settings;
import dev.headway.core.user.Right;
import dev.headway.core.user.User;
import dev.headway.core.user.UserDirectory;
import dev.headway.internal.store.UserStore;
import dev.headway.internal.user.UserOrigin;
import dev.headway.logging.LogSetup;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MarkerFactory;

/**
 * All the users who may log in. Local users come from the store and the users file. Directories are
 * queried only for names that are not local, so a directory cannot impersonate a local admin.
 */
@Component(service = UserRegistry.class)
public final class UserRegistry {
  private static final Logger LOG = LoggerFactory.getLogger(UserRegistry.class);
  private static final Duration DIRECTORY_CACHE_TIME = Duration.ofMinutes(1);

  private record DirectoryUser(User user, UserDirectory directory) {}

  private final UserStore store;
  private final UsersFile file;

  private final List<UserDirectory> directories = new CopyOnWriteArrayList<>();
  private final Cache<String, DirectoryUser> directoryCache;

  @Activate
  public UserRegistry(
      @Reference(target = Settings.WEB) Settings settings, @Reference UserStore store) {
    this.store = store;
    this.file =
        new UsersFile(
            settings, name -> revokeTokens(store, name), name -> store.endLogins(name, false));
    Clock clock = settings.clock();
    this.directoryCache =
        Caffeine.newBuilder()
            .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
            .expireAfterWrite(DIRECTORY_CACHE_TIME)
            .build();
    if (store.list().isEmpty()) {
      String password =
          Optional.ofNullable(System.getenv("HEADWAY_ADMIN_PASSWORD"))
              .filter(given -> !given.isEmpty())
              .orElseGet(() -> announceNewPassword(settings));
      store.put(
          new UserStore.Account(
              new User("admin", Set.of(), Set.of(Right.ADMIN), Set.of(), null),
              Passwords.hash(password)));
    }
  }

  /**
   * Revokes the tokens of a user who was removed from the file, so that they do not work for a
   * later user of the same name.
   */
  private static void revokeTokens(UserStore store, String name) {
    if (store.find(name).isEmpty()) {
      store.endLogins(name, true);
    }
  }

  /**
   * The password is printed before it is stored. After a crash between the two, the next start
   * generates another.
   */
  private static String announceNewPassword(Settings settings) {
    String password = Passwords.randomToken();
    LOG.info(
        MarkerFactory.getMarker(LogSetup.CONSOLE_ONLY),
        "{} is a new home. Log in as admin with this password, which is shown only once: {}",
        settings.home(),
        password);
    return password;
  }

  @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
  public void addDirectory(UserDirectory directory) {
    directories.add(directory);
  }

  public void removeDirectory(UserDirectory directory) {
    directories.remove(directory);
    directoryCache.invalidateAll();
  }

  /** Finds a user, and adds the rights that the users file gives to the user's groups. */
  public Optional<User> find(String name) {
    return findLocal(name)
        .or(() -> findInDirectories(name).map(DirectoryUser::user))
        .map(file.current()::withRightsOfGroups);
  }

  public Optional<User> authenticate(String name, String password) {
    if (findLocal(name).isPresent()) {
      boolean isRight =
          file.accepts(name, password)
              || store
                  .find(name)
                  .filter(account -> Passwords.matches(password, account.passwordHash()))
                  .isPresent();
      return isRight ? find(name) : Optional.empty();
    }
    Optional<DirectoryUser> found = findInDirectories(name);
    if (found.isEmpty()) {
      // Spend as much time as a real check, so that the response time does not reveal which names
      // exist.
      Passwords.hash(password);
    }
    return found
        .filter(known -> known.directory().accepts(name, password))
        .map(known -> file.current().withRightsOfGroups(known.user()));
  }

  /** Returns the users of the store and of the users file, sorted by name. */
  public List<User> list() {
    return Stream.concat(
            store.list().stream().map(account -> account.user().name()),
            file.current().users().keySet().stream())
        .distinct()
        .sorted()
        .flatMap(name -> find(name).stream())
        .toList();
  }

  /** Reads the file if it has changed, which may end logins and tokens. */
  public void refresh() {
    file.current();
  }

  boolean isFileTemporarilyMissing() {
    return file.isTemporarilyMissing();
  }

  public UserOrigin originOf(String name) {
    return store.find(name).isPresent()
        ? UserOrigin.STORE
        : file.current().users().containsKey(name) ? UserOrigin.FILE : UserOrigin.DIRECTORY;
  }

  /**
   * Finds a user in the store or the users file. A name that is in both is one user, with the
   * groups, rights and proxies of both.
   */
  private Optional<User> findLocal(String name) {
    return Stream.concat(
            store.find(name).map(UserStore.Account::user).stream(),
            Stream.ofNullable(file.current().users().get(name)))
        .reduce(
            (stored, fromFile) ->
                new User(
                    name,
                    union(stored.groups(), fromFile.groups()),
                    union(stored.rights(), fromFile.rights()),
                    union(stored.proxies(), fromFile.proxies()),
                    stored.email() != null ? stored.email() : fromFile.email()));
  }

  private static <T> Set<T> union(Set<T> one, Set<T> other) {
    return Stream.concat(one.stream(), other.stream()).collect(Collectors.toSet());
  }

  private Optional<DirectoryUser> findInDirectories(String name) {

    Optional<DirectoryUser> found =
        Optional.ofNullable(directoryCache.getIfPresent(name))
            .or(
                () ->
                    directories.stream()
                        .flatMap(
                            directory ->
                                directory.find(name).stream()
                                    .map(user -> new DirectoryUser(user, directory)))
                        .findFirst());
    // Do not overwrite a cached entry, because that would postpone its expiry for as long as it is
    // in use.
    found.ifPresent(known -> directoryCache.asMap().putIfAbsent(known.user().name(), known));
    // A directory may return its own "admin" when asked for "Admin", which must not pass for the
    // local user.
    return found.filter(known -> findLocal(known.user().name()).isEmpty());
  }
}

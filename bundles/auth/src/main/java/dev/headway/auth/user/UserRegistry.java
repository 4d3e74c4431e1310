package dev.headway.auth.user;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.user.Right;
import dev.headway.core.user.User;
import dev.headway.core.user.UserDirectory;
import dev.headway.internal.store.UserStore;
import dev.headway.internal.user.ProviderUser;
import dev.headway.internal.user.UserOrigin;
import dev.headway.internal.user.UsersFileContents;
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
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MarkerFactory;

/**
 * All the users who may log in. Local users come from the store and the users file. The provider of
 * single sign-on and the directories count only for names that are not local, so neither can
 * impersonate a local admin.
 */
@Component(service = UserRegistry.class)
public final class UserRegistry {
  private static final Logger LOG = LoggerFactory.getLogger(UserRegistry.class);
  private static final Duration DIRECTORY_CACHE_TIME = Duration.ofMinutes(1);

  private record DirectoryUser(User user, UserDirectory directory) {}

  private final UserStore store;
  private final UsersFile file;
  private final ProviderUsers providerUsers;
  private @Nullable UsersFileContents checkedFile;

  private final List<UserDirectory> directories = new CopyOnWriteArrayList<>();
  private final Cache<String, DirectoryUser> directoryCache;

  @Activate
  public UserRegistry(
      @Reference(target = Settings.WEB) Settings settings, @Reference UserStore store) {
    this.store = store;
    this.file =
        new UsersFile(
            settings, name -> revokeTokens(store, name), name -> store.endLogins(name, false));
    this.providerUsers = new ProviderUsers(settings, store);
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
        .or(
            () ->
                store
                    .findProviderUser(name)
                    .map(providerUsers::asUser)
                    .orElseGet(() -> findInDirectories(name).map(DirectoryUser::user)))
        .map(file.current()::withRightsOfGroups);
  }

  /**
   * Finds the user of a login, which lapses if the user's provider has not confirmed the user for
   * too long.
   */
  public Optional<User> findForLogin(String name) {
    return providerUsers.hasLapsed(name) ? Optional.empty() : find(name);
  }

  /** Records that the provider has confirmed a user, and refuses one who may not log in. */
  public User admit(ProviderUser claimed) {
    refresh();
    if (file.isTemporarilyMissing()) {
      throw RefusedException.unavailable(
          "The users file is temporarily missing. Try again in a minute.", null);
    }
    return providerUsers.admit(
        claimed,
        name ->
            localNames().anyMatch(name::equalsIgnoreCase) || findInDirectories(name).isPresent());
  }

  /** Ends the logins of a provider's user. */
  public void endLogins(String issuer, String subject) {
    store.findProviderUser(issuer, subject).ifPresent(user -> store.endLogins(user.name(), false));
  }

  private Stream<String> localNames() {
    return Stream.concat(
        store.list().stream().map(account -> account.user().name()),
        file.current().users().keySet().stream());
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

  /** Returns the users of the store, of the users file and of the provider, sorted by name. */
  public List<User> list() {
    return Stream.concat(localNames(), store.providerUsers().stream().map(ProviderUser::name))
        .distinct()
        .sorted()
        .flatMap(name -> find(name).stream())
        .toList();
  }

  /** Reads the file if it has changed, which may end logins and tokens. */
  public synchronized void refresh() {
    UsersFileContents contents = file.current();
    if (!contents.equals(checkedFile)) {
      // The logins of a provider's user must not pass to a user of that name whom the file has
      // gained.
      for (ProviderUser user :
          contents.users().isEmpty() ? List.<ProviderUser>of() : store.providerUsers()) {
        if (contents.users().containsKey(user.name()) && store.deleteProviderUser(user.name())) {
          LOG.warn(
              "The users file now has the name {}, so the provider's user of that name has been deleted. The name keeps its grants and schedules.",
              user.name());
        }
      }
      checkedFile = contents;
    }
  }

  boolean isFileTemporarilyMissing() {
    return file.isTemporarilyMissing();
  }

  public UserOrigin originOf(String name) {
    return store.find(name).isPresent()
        ? UserOrigin.STORE
        : file.current().users().containsKey(name)
            ? UserOrigin.FILE
            : store.findProviderUser(name).isPresent() ? UserOrigin.PROVIDER : UserOrigin.DIRECTORY;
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
    return found.filter(known -> originOf(known.user().name()) == UserOrigin.DIRECTORY);
  }
}

package dev.headway.application;

import dev.headway.auth.access.Caller;
import dev.headway.auth.login.ApiTokens;
import dev.headway.auth.user.Passwords;
import dev.headway.auth.user.UserRegistry;
import dev.headway.core.RefusedException;
import dev.headway.core.user.Right;
import dev.headway.core.user.User;
import dev.headway.internal.project.Project;
import dev.headway.internal.store.UserStore;
import dev.headway.internal.user.UserOrigin;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Manages the users in Headway's own store, and API tokens. */
public final class UserService {
  private static final int MIN_PASSWORD_LENGTH = 8;
  private static final int MAX_PASSWORD_LENGTH = 1024;
  private static final int MAX_TOKENS = 100;

  /** A user, and where the user is defined. */
  public record UserWithOrigin(User user, UserOrigin origin) {}

  private final AccessControl access;
  private final AuditRecorder auditor;
  private final UserStore store;
  private final UserRegistry users;
  private final OwnershipService ownership;
  private final ApiTokens tokens;
  private final GrantService grants;

  UserService(
      AccessControl access,
      AuditRecorder auditor,
      UserStore store,
      UserRegistry users,
      ApiTokens tokens,
      GrantService grants,
      OwnershipService ownership) {
    this.access = access;
    this.auditor = auditor;
    this.store = store;
    this.users = users;
    this.ownership = ownership;
    this.tokens = tokens;
    this.grants = grants;
  }

  public List<UserWithOrigin> list(Caller caller) {
    access.require(caller, Right.ADMIN);
    return users.list().stream()
        .map(user -> new UserWithOrigin(user, users.originOf(user.name())))
        .toList();
  }

  public UserWithOrigin get(Caller caller, String name) {
    requireSelfOrAdmin(caller, name);
    return new UserWithOrigin(
        users.find(name).orElseThrow(() -> noSuchUser(name)), users.originOf(name));
  }

  /**
   * Adds or changes a user. The function receives the stored user, or a new user with no groups and
   * no rights.
   */
  public synchronized UserWithOrigin put(
      Caller caller,
      String name,
      UnaryOperator<User> change,
      Optional<String> password,
      boolean revokesTokens) {
    access.require(caller, Right.ADMIN);
    if (revokesTokens && password.isEmpty()) {
      throw RefusedException.invalid("'revokesTokens' needs a new 'password' beside it.");
    }
    if (NameCheck.check("A user's name", name).contains(":")) {
      throw RefusedException.invalid("A user's name cannot hold a colon.");
    }
    if (users.originOf(name) == UserOrigin.PROVIDER) {
      throw RefusedException.conflict(
          "%s logs in through single sign-on, and gets groups from the provider. To use the name for a local user, delete that user first."
              .formatted(name));
    }
    Optional<UserStore.Account> before = store.find(name);
    User user =
        change.apply(
            before
                .map(UserStore.Account::user)
                .orElse(new User(name, Set.of(), Set.of(), Set.of(), null)));
    Stream.of(user.groups().stream(), user.proxies().stream(), Stream.ofNullable(user.email()))
        .flatMap(Function.identity())
        .forEach(text -> NameCheck.check("A group, an account or an address", text));
    if (name.equals(caller.name())
        && before.filter(account -> account.user().has(Right.ADMIN)).isPresent()
        && !user.has(Right.ADMIN)) {
      throw RefusedException.conflict(
          "You cannot take the right ADMIN from yourself. Another admin can.");
    }
    String hash =
        password
            .map(UserService::hash)
            .or(() -> before.map(UserStore.Account::passwordHash))
            .orElseThrow(() -> RefusedException.invalid("A new user needs a 'password'."));
    // Another user may once have had this name, in the users file or in a directory. The new user
    // must not inherit that user's work or tokens.
    boolean isNewName = before.isEmpty() && users.originOf(name) == UserOrigin.DIRECTORY;
    if (isNewName) {
      ownership.pauseOwnerless();
    }
    UserStore.Account account = new UserStore.Account(user, hash);
    auditor.record(
        caller,
        -1,
        "USER",
        "%s the user %s, with the rights %s and the groups %s.%s"
            .formatted(
                before.isEmpty() ? "Added" : "Changed",
                name,
                new TreeSet<>(user.rights()),
                new TreeSet<>(user.groups()),
                password.isPresent()
                    ? " Set the password." + describeRevocation(revokesTokens)
                    : ""),
        () -> {
          if (password.isPresent()) {
            store.putWithNewPassword(account, revokesTokens || isNewName);
          } else {
            store.put(account);
          }
        });
    if (before.isPresent()) {
      ownership.pauseOwnerless();
    }
    return get(caller, name);
  }

  private static String describeRevocation(boolean areRevoked) {
    return areRevoked ? " Revoked all tokens." : "";
  }

  /** Changes the caller's password. The route must have verified the current password first. */
  public synchronized void changeOwnPassword(
      Caller caller, String password, boolean revokesTokens) {
    access.refuseCrossSite(caller);
    UserStore.Account account = new UserStore.Account(stored(caller.name()).user(), hash(password));
    auditor.record(
        caller,
        -1,
        "USER",
        "Changed their own password." + describeRevocation(revokesTokens),
        () -> store.putWithNewPassword(account, revokesTokens));
  }

  /** Deletes a user. If no new owner is given, the user's schedules and backfills are paused. */
  public synchronized void delete(Caller caller, String name, Optional<String> newOwner) {
    access.require(caller, Right.ADMIN);
    if (name.equals(caller.name())) {
      throw RefusedException.conflict("You cannot delete yourself. Another admin can.");
    }
    Runnable deletion =
        users.originOf(name) == UserOrigin.PROVIDER
            ? () -> store.deleteProviderUser(name)
            : deletionOf(stored(name));
    newOwner.ifPresent(given -> ownership.handOver(caller, name, given, Optional.empty()));
    auditor.record(caller, -1, "USER", "Deleted the user " + name + ".", deletion);
    ownership.pauseOwnerless();
    if (users.find(name).isEmpty()) {
      grants.removeAllOf(caller, name);
    }
  }

  private Runnable deletionOf(UserStore.Account account) {
    return () -> store.delete(account.user().name());
  }

  private UserStore.Account stored(String name) {
    return store
        .find(name)
        .orElseThrow(
            () ->
                users.find(name).isEmpty()
                    ? noSuchUser(name)
                    : RefusedException.conflict(
                        "%s comes from the users file, a directory or single sign-on, and can be changed only there."
                            .formatted(name)));
  }

  private static String hash(String password) {
    if (password.length() < MIN_PASSWORD_LENGTH || password.length() > MAX_PASSWORD_LENGTH) {
      throw RefusedException.invalid(
          "A 'password' is %d to %d characters."
              .formatted(MIN_PASSWORD_LENGTH, MAX_PASSWORD_LENGTH));
    }
    return Passwords.hash(password);
  }

  public List<UserStore.Token> tokens(Caller caller, String user) {
    requireSelfOrAdmin(caller, user);
    return store.tokens(user);
  }

  public ApiTokens.Issued issueToken(
      Caller caller,
      String user,
      String name,
      Optional<Duration> lifetime,
      Optional<String> uploadTo) {
    access.refuseCrossSite(caller);
    User holder = get(caller, user).user();
    String owner = holder.name();
    Optional<Project> project =
        uploadTo.map(named -> access.project(new Caller(holder, false), named, Right.WRITE));
    if (store.tokens(owner).size() >= MAX_TOKENS) {
      throw RefusedException.conflict(
          "A user can have up to %d tokens. Revoke one first.".formatted(MAX_TOKENS));
    }
    ApiTokens.Issued issued =
        tokens.generate(
            owner,
            NameCheck.check("A token's 'name'", name),
            lifetime,
            project.stream().mapToLong(Project::id).findFirst());
    auditor.record(
        caller,
        -1,
        "TOKEN",
        "Issued the token %s (%s) to %s%s."
            .formatted(
                issued.token().id(),
                name,
                owner,
                project.map(only -> ", only for uploads to " + only.name()).orElse("")),
        () -> tokens.store(issued));
    return issued;
  }

  public void revokeToken(Caller caller, String user, String id) {
    access.refuseCrossSite(caller);
    requireSelfOrAdmin(caller, user);
    auditor.record(
        caller,
        -1,
        "TOKEN",
        "Revoked the token %s of %s.".formatted(id, user),
        () -> {
          if (!store.deleteToken(user, id)) {
            throw RefusedException.notFound("%s has no token %s.".formatted(user, id));
          }
        });
  }

  private void requireSelfOrAdmin(Caller caller, String user) {
    if (!caller.name().equals(user)) {
      access.require(caller, Right.ADMIN);
    }
  }

  private static RefusedException noSuchUser(String name) {
    return RefusedException.notFound("There is no user named '%s'.".formatted(name));
  }
}

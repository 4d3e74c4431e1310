package dev.headway.auth.user;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.user.Right;
import dev.headway.core.user.User;
import dev.headway.internal.settings.OidcSettings;
import dev.headway.internal.store.UserStore;
import dev.headway.internal.time.Timeline;
import dev.headway.internal.user.ProviderUser;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The users who have logged in through the provider of single sign-on. Their rights follow the
 * settings as they are now.
 */
final class ProviderUsers {
  private final UserStore store;
  private final Clock clock;
  private final Optional<String> issuer;
  private final Set<String> allowedGroups;
  private final Set<String> adminGroups;
  private final Duration loginLifetime;

  ProviderUsers(Settings settings, UserStore store) {
    this.store = store;
    this.clock = settings.clock();
    this.issuer = OidcSettings.ISSUER.from(settings);
    this.allowedGroups = names(OidcSettings.ALLOWED_GROUPS.from(settings));
    this.adminGroups = names(OidcSettings.ADMIN_GROUPS.from(settings));
    this.loginLifetime = OidcSettings.LOGIN_LIFETIME.from(settings);
  }

  private static Set<String> names(Optional<String> list) {
    return list.stream()
        .flatMap(text -> Stream.of(text.split(",")))
        .map(String::strip)
        .filter(name -> !name.isEmpty())
        .collect(Collectors.toSet());
  }

  /** Returns empty if the settings do not let that user in. */
  Optional<User> asUser(ProviderUser known) {
    boolean isAdmin = !Collections.disjoint(adminGroups, known.groups());
    boolean isAllowed =
        isAdmin
            || allowedGroups.contains("*")
            || !Collections.disjoint(allowedGroups, known.groups());
    return Optional.of(
            new User(
                known.name(),
                known.groups(),
                isAdmin ? Set.of(Right.ADMIN) : Set.of(),
                Set.of(),
                known.email()))
        .filter(any -> isAllowed && issuer.equals(Optional.of(known.issuer())));
  }

  /** Whether the name is that of a user whom the provider has not confirmed for too long. */
  boolean hasLapsed(String name) {
    return issuer.isPresent()
        && store
            .findProviderUser(name)
            .filter(
                known ->
                    Timeline.of(clock).elapsedSince(known.loginTime()) >= loginLifetime.toMillis())
            .isPresent();
  }

  /**
   * Records a login, and refuses a user who may not log in.
   *
   * @param isTaken tells whether a user of another source has a name
   */
  synchronized User admit(ProviderUser claimed, Predicate<String> isTaken) {
    Optional<ProviderUser> known = store.findProviderUser(claimed.issuer(), claimed.subject());
    String name = known.map(ProviderUser::name).orElse(claimed.name());
    ProviderUser current =
        new ProviderUser(
            name,
            claimed.issuer(),
            claimed.subject(),
            claimed.groups(),
            claimed.email(),
            claimed.loginTime());
    Optional<User> user = asUser(current);
    if (known.isEmpty()
        && user.isPresent()
        && (store.providerUsers().stream().anyMatch(other -> other.name().equalsIgnoreCase(name))
            || isTaken.test(name))) {
      throw RefusedException.conflict(
          "Another user of Headway already has the name %s. Ask an admin of Headway for help."
              .formatted(name));
    }
    if (known.isPresent() && (user.isEmpty() || hasLapsed(name))) {
      store.endLogins(name, user.isEmpty());
    }
    if (known.isPresent() || user.isPresent()) {
      store.put(current);
    }
    return user.orElseThrow(
        () ->
            RefusedException.forbidden(
                "%s is in no group that may use Headway. The provider sent %s."
                    .formatted(
                        name,
                        claimed.groups().isEmpty()
                            ? "no groups"
                            : "the groups " + String.join(", ", new TreeSet<>(claimed.groups())))));
  }
}

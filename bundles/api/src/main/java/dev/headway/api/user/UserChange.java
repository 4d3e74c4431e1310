package dev.headway.api.user;

import dev.headway.api.json.Description;
import dev.headway.core.user.Right;
import dev.headway.core.user.User;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Changes to a user. Members that are omitted keep their values. */
public record UserChange(
    @Description("Required for a new user.") Optional<String> password,
    @Description(UserChange.REVOKES) Optional<Boolean> revokesTokens,
    Optional<List<Right>> rights,
    Optional<List<String>> groups,
    Optional<List<String>> proxies,
    @Description("An empty string removes the address.") Optional<String> email) {
  public static final String REVOKES =
      "With a new password, true also revokes all the user's API tokens. Logins are ended in any case.";

  public User applyTo(User user) {
    return new User(
        user.name(),
        groups.map(Set::copyOf).orElse(user.groups()),
        rights.map(Set::copyOf).orElse(user.rights()),
        proxies.map(Set::copyOf).orElse(user.proxies()),
        email.isPresent()
            ? email.map(String::strip).filter(address -> !address.isEmpty()).orElse(null)
            : user.email());
  }
}

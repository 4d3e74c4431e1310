package dev.headway.oidc;

import dev.headway.core.RefusedException;
import dev.headway.internal.settings.OidcSettings;
import dev.headway.internal.user.ProviderUser;
import java.time.Clock;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a user from the provider's claims. */
record ClaimReader(String nameClaim, String groupsClaim, Clock clock) {
  private static final Pattern NAME =
      Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N} ._@+'#|-]{0,127}(?<! )");

  boolean areComplete(Map<String, Object> claims) {
    return find(claims, nameClaim).isPresent() && find(claims, groupsClaim).isPresent();
  }

  ProviderUser user(String issuer, String subject, Map<String, Object> claims) {
    String name =
        find(claims, nameClaim)
            .map(String::valueOf)
            .orElseThrow(
                () ->
                    RefusedException.forbidden(
                        "The provider sent no claim %s. The setting %s must name one of: %s."
                            .formatted(
                                nameClaim,
                                OidcSettings.NAME_CLAIM,
                                String.join(", ", new TreeSet<>(claims.keySet())))));
    if (!NAME.matcher(name).matches()) {
      throw RefusedException.forbidden(
          "The claim %s cannot be a user's name, which has up to 128 letters, digits, spaces and ._@+'#|-."
              .formatted(nameClaim));
    }
    boolean isUnverified = String.valueOf(claims.get("email_verified")).equals("false");
    if (nameClaim.equals("email") && isUnverified) {
      throw RefusedException.forbidden(
          "The provider has not verified the address %s.".formatted(name));
    }
    Set<String> groups =
        find(claims, groupsClaim).stream()
            .flatMap(
                value ->
                    value instanceof Collection<?> several ? several.stream() : Stream.of(value))
            .filter(group -> group instanceof String || group instanceof Number)
            .map(String::valueOf)
            .collect(Collectors.toSet());
    return new ProviderUser(
        name,
        issuer,
        subject,
        groups,
        !isUnverified && claims.get("email") instanceof String email ? email : null,
        clock.millis());
  }

  /** A claim's own name may have dots, as when it is a URL. */
  private static Optional<Object> find(Map<?, ?> claims, String path) {
    String[] parts = path.split("\\.", 2);
    return Optional.<Object>ofNullable(claims.get(path))
        .or(
            () ->
                parts.length == 2 && claims.get(parts[0]) instanceof Map<?, ?> inner
                    ? find(inner, parts[1])
                    : Optional.empty());
  }
}

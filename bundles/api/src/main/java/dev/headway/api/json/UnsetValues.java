package dev.headway.api.json;

import java.time.Instant;
import java.util.Optional;

/**
 * Converts times and ids that may be unset. The server uses -1 for an unset value, and the API
 * omits the member.
 */
public final class UnsetValues {
  private UnsetValues() {}

  public static Optional<Long> id(long id) {
    return id < 0 ? Optional.empty() : Optional.of(id);
  }

  public static Optional<Instant> time(long millis) {
    return id(millis).map(Instant::ofEpochMilli);
  }
}

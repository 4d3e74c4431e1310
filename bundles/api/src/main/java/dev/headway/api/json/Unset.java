package dev.headway.api.json;

import java.time.Instant;
import java.util.Optional;

/** Inside the server, a time or an id that is not set is -1. In the API, it is left out. */
public final class Unset {
  private Unset() {}

  public static Optional<Long> id(long id) {
    return id < 0 ? Optional.empty() : Optional.of(id);
  }

  public static Optional<Instant> time(long millis) {
    return id(millis).map(Instant::ofEpochMilli);
  }
}

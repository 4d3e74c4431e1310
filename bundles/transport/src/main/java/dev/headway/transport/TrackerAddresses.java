package dev.headway.transport;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which server a worker calls next. It stays with one for as long as that answers. */
final class TrackerAddresses {
  private final List<String> given;
  private int position;

  /** The leader that a standby has named. */
  private @Nullable String hint;

  TrackerAddresses(List<String> given) {
    this.given = given;
  }

  synchronized String current() {
    return hint != null ? hint : given.get(position);
  }

  /**
   * Several calls may fail on one server, and only the first moves on. Returns whether the next is
   * worth trying at once.
   */
  synchronized boolean failed(String url, Optional<String> leader) {
    if (!url.equals(current())) {
      return false;
    }
    if (hint == null) {
      position = (position + 1) % given.size();
    }
    hint = leader.filter(named -> hint == null && !named.equals(url)).orElse(null);
    return hint != null;
  }
}

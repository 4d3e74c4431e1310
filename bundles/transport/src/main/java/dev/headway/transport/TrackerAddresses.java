package dev.headway.transport;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the server that a worker calls. It keeps using one server for as long as that server
 * answers.
 */
final class TrackerAddresses {
  private final List<String> urls;
  private int position;

  /** The leader's URL, if a standby has named it. */
  private @Nullable String leaderHint;

  TrackerAddresses(List<String> urls) {
    this.urls = urls;
  }

  synchronized String current() {
    return leaderHint != null ? leaderHint : urls.get(position);
  }

  /**
   * Records that a call to a server failed. Several calls may fail on the same server, and only the
   * first switches to the next one. Returns true if a standby has named the leader, which is then
   * worth trying immediately.
   */
  synchronized boolean failed(String url, Optional<String> leader) {
    if (!url.equals(current())) {
      return false;
    }
    if (leaderHint == null) {
      position = (position + 1) % urls.size();
    }
    leaderHint = leader.filter(named -> leaderHint == null && !named.equals(url)).orElse(null);
    return leaderHint != null;
  }
}

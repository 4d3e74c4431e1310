package dev.headway.internal.cluster;

import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/**
 * What a restored server would start, though it may have run since the backup. Checking that the
 * caller is an admin is the caller's work.
 */
@ProviderType
public interface Restoration {
  enum Decision {
    /** It goes on as if the server had only been down, once the hold ends. */
    RERUN,
    /** A run is killed, a schedule's ticks are skipped, and a backfill is cancelled. */
    ABANDON
  }

  /**
   * A run, the ticks of a schedule, or a backfill.
   *
   * @param id such as {@code run:12}, {@code schedule:3} or {@code backfill:1}
   * @param work a sentence on what would run
   */
  record Doubt(String id, long projectId, String flow, String work, boolean willRerun) {}

  /** Empty unless the server is held. */
  OptionalLong backupTime();

  List<Doubt> doubts();

  /** The server stays held. If one of them is not in doubt, nothing is decided. */
  void decide(Set<String> ids, Decision decision, String user);

  /** Decides all that is undecided, and ends the hold, if there is one. */
  void release(Decision decision, String user);
}

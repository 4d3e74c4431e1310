package dev.headway.internal.cluster;

import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Lists and decides the work that is in doubt after a restore: work that the server would start,
 * although it may already have run since the backup. The caller must check that the user is an
 * admin.
 */
@ProviderType
public interface Restoration {
  enum Decision {
    /** Once the hold ends, the work continues as if the server had only been down. */
    RERUN,
    /** A run is killed, a schedule's ticks are skipped, and a backfill is cancelled. */
    ABANDON
  }

  /**
   * A run, the ticks of a schedule, or a backfill.
   *
   * @param id such as {@code run:12}, {@code schedule:3} or {@code backfill:1}
   * @param work a sentence that describes what would run
   */
  record InDoubtWork(String id, long projectId, String flow, String work, boolean willRerun) {}

  /** Returns the time of the backup. Empty unless the server is held. */
  OptionalLong backupTime();

  List<InDoubtWork> inDoubtWork();

  /**
   * Applies a decision to the listed items. The server stays held. If any id is not in doubt,
   * nothing is decided.
   */
  void decide(Set<String> ids, Decision decision, String user);

  /** Applies a decision to all undecided items, and ends the hold if there is one. */
  void release(Decision decision, String user);
}

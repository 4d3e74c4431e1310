package dev.headway.application;

import dev.headway.auth.access.Caller;
import dev.headway.core.RefusedException;
import dev.headway.core.user.Right;
import dev.headway.internal.cluster.Restoration;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** Lets server admins decide which work runs again after a restore. */
public final class RestoreService {
  private final AccessControl access;
  private final AuditRecorder auditor;
  private final Restoration restoration;

  RestoreService(AccessControl access, BackendServices services) {
    this.access = access;
    this.auditor = services.auditor();
    this.restoration = services.restoration();
  }

  /** Returns the time of the backup. Empty unless the server is held. */
  public OptionalLong backupTime() {
    return restoration.backupTime();
  }

  public List<Restoration.InDoubtWork> inDoubtWork(Caller caller) {
    access.require(caller, Right.ADMIN);
    return restoration.inDoubtWork();
  }

  /**
   * Applies a decision either to the listed items, or to all undecided items. Deciding all of them
   * ends the hold.
   */
  public void decide(
      Caller caller, Restoration.Decision decision, List<String> ids, boolean isForAll) {
    access.require(caller, Right.ADMIN);
    if (ids.isEmpty() != isForAll) {
      throw RefusedException.invalid("Give either 'items' or 'all'.");
    }
    String verb = decision == Restoration.Decision.RERUN ? "Chose to rerun " : "Abandoned ";
    if (!isForAll) {
      auditor.record(
          caller,
          -1,
          "SERVER",
          verb + String.join(", ", ids) + " after a restore.",
          () -> restoration.decide(Set.copyOf(ids), decision, caller.name()));
    } else if (backupTime().isPresent()) {
      auditor.record(
          caller,
          -1,
          "SERVER",
          verb + "all that was undecided after a restore, to end the hold.",
          () -> restoration.release(decision, caller.name()));
    }
  }
}

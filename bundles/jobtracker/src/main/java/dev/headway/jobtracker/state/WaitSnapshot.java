package dev.headway.jobtracker.state;

import java.util.Map;
import java.util.Optional;

/**
 * A snapshot, for other threads, of the wait reasons that exist only in the JobTracker's memory.
 *
 * @param notBegunReason why the run has not begun, if it has not
 * @param jobs why each queued job has no slot, or what delays a job that has one, by node index
 * @param quarantine why the whole run is stopped, if it is quarantined
 */
public record WaitSnapshot(
    Optional<String> notBegunReason, Map<Integer, String> jobs, Optional<String> quarantine) {}

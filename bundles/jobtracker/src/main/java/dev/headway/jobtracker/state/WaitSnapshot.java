package dev.headway.jobtracker.state;

import java.util.Map;
import java.util.Optional;

/**
 * A copy of what only the JobTracker's memory knows about why a run waits, for other threads.
 *
 * @param hold why the run has not begun, if it has not
 * @param jobs why its queued jobs have no slot, and what holds up those that a worker has been
 *     given, by their positions
 * @param quarantine why nothing of the run moves, if it is quarantined
 */
public record WaitSnapshot(
    Optional<String> hold, Map<Integer, String> jobs, Optional<String> quarantine) {}

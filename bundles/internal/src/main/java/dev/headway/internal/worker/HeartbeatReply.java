package dev.headway.internal.worker;

import java.util.List;

/**
 * The answer to a heartbeat. A worker ignores one that is not newer than the last it acted on.
 *
 * @param epoch higher at each start of the JobTracker
 * @param sequence that of the heartbeat
 */
public record HeartbeatReply(long epoch, long sequence, List<Action> actions) {}

package dev.headway.internal.worker;

import java.util.List;

/**
 * The reply to a heartbeat. A worker ignores a reply that is not newer than the last one it acted
 * on.
 *
 * @param epoch increases at each start of the JobTracker
 * @param sequence the sequence number of the heartbeat
 */
public record HeartbeatReply(long epoch, long sequence, List<Action> actions) {}

package dev.headway.tasktracker.launch;

import dev.headway.core.Settings;
import java.time.Duration;

/**
 * What a worker's settings allow each attempt.
 *
 * @param killGrace how long processes have between TERM and KILL
 * @param cleanUp how long stopping its work on a cluster may take
 * @param jobType how long a job type may take to start, or to describe an attempt
 * @param logBytes how much of a log is kept from its start
 */
public record Limits(Duration killGrace, Duration cleanUp, Duration jobType, long logBytes) {
  public static Limits of(Settings settings) {
    return new Limits(
        settings.duration("headway.kill.grace", Duration.ofSeconds(10)),
        settings.duration("headway.kill.cluster.timeout", Duration.ofMinutes(1)),
        settings.duration("headway.jobtype.timeout", Duration.ofSeconds(30)),
        settings.bytes("headway.log.limit", 64L << 20));
  }
}

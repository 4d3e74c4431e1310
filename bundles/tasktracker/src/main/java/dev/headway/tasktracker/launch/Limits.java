package dev.headway.tasktracker.launch;

import dev.headway.core.Settings;
import dev.headway.internal.settings.WorkerSettings;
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
        WorkerSettings.KILL_GRACE.from(settings),
        WorkerSettings.CLUSTER_KILL_TIMEOUT.from(settings),
        WorkerSettings.JOB_TYPE_TIMEOUT.from(settings),
        WorkerSettings.LOG_LIMIT.from(settings));
  }
}

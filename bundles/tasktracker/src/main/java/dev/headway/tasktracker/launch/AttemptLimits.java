package dev.headway.tasktracker.launch;

import dev.headway.core.Settings;
import dev.headway.internal.settings.WorkerSettings;
import java.time.Duration;

/**
 * The limits that the worker's settings put on each attempt.
 *
 * @param killGrace the time between SIGTERM and SIGKILL
 * @param cleanUp how long stopping the attempt's work on a cluster may take
 * @param jobType how long a job type may take to start, or to return an attempt's commands
 * @param logBytes how many bytes from the start of a log are kept
 */
public record AttemptLimits(Duration killGrace, Duration cleanUp, Duration jobType, long logBytes) {
  public static AttemptLimits of(Settings settings) {
    return new AttemptLimits(
        WorkerSettings.KILL_GRACE.from(settings),
        WorkerSettings.CLUSTER_KILL_TIMEOUT.from(settings),
        WorkerSettings.JOB_TYPE_TIMEOUT.from(settings),
        WorkerSettings.LOG_LIMIT.from(settings));
  }
}

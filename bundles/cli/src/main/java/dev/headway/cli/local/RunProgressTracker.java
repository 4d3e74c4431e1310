package dev.headway.cli.local;

import dev.headway.cli.report.TextFormat;
import dev.headway.core.Durations;
import dev.headway.core.run.Status;
import dev.headway.internal.run.RunEvent;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** Tracks which jobs of a run are queued, running or ended, from the events received so far. */
final class RunProgressTracker {
  /** A shorter wait for a slot is not explained to the user. */
  private static final long MIN_EXPLAINED_WAIT_MILLIS = 1000;

  private final int total;
  private final long startTime;
  private final Map<String, Long> runningSince = new LinkedHashMap<>();
  private final Set<String> queued = new HashSet<>();
  private final Map<String, Long> unexplainedSince = new LinkedHashMap<>();
  private int ended;

  RunProgressTracker(int total, long now) {
    this.total = total;
    this.startTime = now;
  }

  /** Returns how long the job ran, if this change ends an attempt. */
  OptionalLong record(RunEvent.JobChanged change, long now) {
    String job = change.nestedId();
    queued.remove(job);
    unexplainedSince.remove(job);
    if (change.status() == Status.RUNNING || change.status() == Status.KILLING) {
      runningSince.putIfAbsent(job, now);
      return OptionalLong.empty();
    }
    if (change.status() == Status.QUEUED) {
      queued.add(job);
      unexplainedSince.put(job, now);
    } else if (change.status().isFinal() && change.status() != Status.SKIPPED) {
      ended++;
    }
    Long since = runningSince.remove(job);
    return since == null ? OptionalLong.empty() : OptionalLong.of(now - since);
  }

  /**
   * Returns the queued jobs whose wait has not been explained yet, once the first of them has
   * waited long enough. Each job is returned once.
   */
  Set<String> takeUnexplained(long now) {
    if (unexplainedSince.isEmpty()
        || now - unexplainedSince.values().iterator().next() < MIN_EXPLAINED_WAIT_MILLIS) {
      return Set.of();
    }
    Set<String> jobs = Set.copyOf(unexplainedSince.keySet());
    unexplainedSince.clear();
    return jobs;
  }

  String line(long now) {
    return "[%d/%d] %s%s%s"
        .formatted(
            ended,
            total,
            now - startTime < 1000
                ? "0s"
                : Durations.format(Duration.ofSeconds((now - startTime) / 1000)),
            queued.isEmpty() ? "" : ", " + queued.size() + " queued",
            runningSince.isEmpty() ? "" : ", running " + TextFormat.list(runningSince.keySet(), 4));
  }
}

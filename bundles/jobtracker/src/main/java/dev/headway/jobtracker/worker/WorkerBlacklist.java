package dev.headway.jobtracker.worker;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.Durations;
import dev.headway.core.Settings;
import dev.headway.internal.settings.PlacementSettings;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.run.Run;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a job away from the workers on which it has failed, and temporarily blacklists a worker
 * that keeps failing jobs which succeed elsewhere. None of this survives a restart.
 */
public final class WorkerBlacklist {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerBlacklist.class);
  private static final int MAX_REMEMBERED = 10_000;
  private static final Duration STRIKE_EXPIRY = Duration.ofHours(3);

  /**
   * Identifies a flow in one version. A new version may have fixed a job, so its failures are
   * counted separately.
   */
  private record Flow(long projectId, int version, String name) {
    static Flow of(Run run) {
      return new Flow(
          run.submission().projectId(), run.submission().version(), run.submission().flow());
    }
  }

  private final WorkerRegistry workers;
  private final int maxStrikes;
  private final Duration blacklistDuration;

  /**
   * The workers on which each job has failed since it last succeeded, by flow (oldest first) and
   * node index.
   */
  private final Map<Flow, Map<Integer, Set<String>>> failures = new LinkedHashMap<>();

  private final Map<String, Deque<Long>> strikes = new HashMap<>();

  public WorkerBlacklist(Settings settings, WorkerRegistry workers) {
    this.workers = workers;
    this.maxStrikes = PlacementSettings.BLACKLIST_FAILURES.from(settings);
    this.blacklistDuration = PlacementSettings.BLACKLIST_TIME.from(settings);
  }

  public void ended(RunningAttempt attempt, Outcome outcome, long now) {
    Flow flow = Flow.of(attempt.run);
    int job = attempt.id.task().job();
    if (outcome.kind() == Outcome.Kind.FAILED && maxStrikes > 0) {
      failures
          .computeIfAbsent(flow, key -> new HashMap<>())
          .computeIfAbsent(job, key -> new HashSet<>())
          .add(attempt.worker);
      if (failures.size() > MAX_REMEMBERED) {
        failures.remove(failures.keySet().iterator().next());
      }
    } else if (outcome.kind() == Outcome.Kind.SUCCEEDED && failures.containsKey(flow)) {
      for (String other : requireNonNullElse(failures.get(flow).remove(job), Set.<String>of())) {
        workers
            .find(other)
            .filter(any -> !other.equals(attempt.worker))
            .ifPresent(worker -> strike(worker, now));
      }
    }
  }

  /** The workers on which some of a flow's jobs have failed since they last succeeded. */
  public Set<String> workersToAvoid(Run run, IntPredicate jobs) {
    return failures.getOrDefault(Flow.of(run), Map.of()).entrySet().stream()
        .filter(job -> jobs.test(job.getKey()))
        .flatMap(job -> job.getValue().stream())
        .collect(Collectors.toSet());
  }

  /**
   * Counts a failure against the worker, and blacklists it at the limit. At most half of the
   * workers are blacklisted, because beyond that the jobs are more likely to be at fault.
   */
  private void strike(WorkerState worker, long now) {
    Deque<Long> times = strikes.computeIfAbsent(worker.id, id -> new ArrayDeque<>());
    times.removeIf(time -> time < now - STRIKE_EXPIRY.toMillis());
    times.add(now);
    if (times.size() >= maxStrikes
        && workers.all().stream().filter(any -> any.blacklistedUntil > now).count()
            < workers.all().size() / 2) {
      strikes.remove(worker.id);
      worker.blacklistedUntil = now + blacklistDuration.toMillis();
      LOG.warn(
          "Worker {} gets no new runs for {}: it has failed {} jobs that then succeeded elsewhere.",
          worker.id,
          Durations.format(blacklistDuration),
          times.size());
    }
  }
}

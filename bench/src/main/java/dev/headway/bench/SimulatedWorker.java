package dev.headway.bench;

import static java.util.Objects.requireNonNull;

import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.worker.Resources;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.AttemptDetails;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.AttemptReport;
import dev.headway.internal.worker.Heartbeat;
import dev.headway.internal.worker.InterTrackerProtocol;
import dev.headway.internal.worker.LogChunk;
import dev.headway.internal.worker.LogPosition;
import dev.headway.internal.worker.Outcome;
import dev.headway.internal.worker.WorkerIdentity;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Speaks the workers' protocol through their own client, and runs nothing. An attempt logs a line
 * as it starts and another as it ends. All of its methods run on one thread.
 */
final class SimulatedWorker {
  static final int SLOTS = 10;

  private static final List<JobTypeDescription> TYPES =
      List.of(new JobTypeDescription("command", "Simulated.", List.of()));
  private static final Resources MACHINE =
      new Resources(Set.of(), 64L << 30, 32L << 30, 16, 4, 1L << 40, 0, null);

  private static final AttemptDetails DETAILS =
      new AttemptDetails("1.0.0", null, null, Map.of(), List.of());

  /** Receives the worker's measurements. */
  interface Listener {
    /**
     * Gets the time from sending a heartbeat that holds output or an outcome until its response.
     */
    void answered(Duration wait);

    void ended();

    void refused(Throwable fault);
  }

  /** A job, with the part of its log that the JobTracker has not acknowledged. */
  private static final class Job {
    LogPosition stored = LogPosition.START;
    String unsent = "INFO - It has started.\n";
    boolean hasEnded;
  }

  private final WorkerIdentity identity;
  private final InterTrackerProtocol tracker;
  private final ScheduledExecutorService thread;
  private final Supplier<Duration> jobLength;
  private final Listener listener;
  private final Map<AttemptId, Job> jobs = new LinkedHashMap<>();
  private long sequence;

  SimulatedWorker(
      String id,
      InterTrackerProtocol tracker,
      ScheduledExecutorService thread,
      Supplier<Duration> jobLength,
      Listener listener) {
    this.identity = new WorkerIdentity(id, id, 1, "boot", id, false);
    this.tracker = tracker;
    this.thread = thread;
    this.jobLength = jobLength;
    this.listener = listener;
  }

  /**
   * Sends a heartbeat. It supersedes the one that the JobTracker is holding, as a real worker's
   * does when it has something to report.
   */
  void beat() {
    List<AttemptReport> reports =
        jobs.entrySet().stream().map(job -> report(job.getKey(), job.getValue())).toList();
    boolean hasNews = jobs.values().stream().anyMatch(job -> !job.unsent.isEmpty());
    long number = ++sequence;
    long start = System.nanoTime();
    var unused =
        tracker
            .heartbeat(
                new Heartbeat(
                    identity, number, SLOTS, TYPES, List.of(), reports, List.of(), MACHINE,
                    Map.of()))
            .whenCompleteAsync(
                (reply, fault) -> {
                  if (fault != null) {
                    listener.refused(fault);
                    later(Duration.ofSeconds(1), this::beat);
                    return;
                  }
                  if (hasNews) {
                    listener.answered(Duration.ofNanos(System.nanoTime() - start));
                  }
                  if (number == sequence) {
                    reply.actions().forEach(this::obey);
                    beat();
                  }
                },
                thread);
  }

  private static AttemptReport report(AttemptId id, Job job) {
    long size = job.unsent.length();
    return new AttemptReport(
        id,
        job.hasEnded ? AttemptReport.Phase.ENDED : AttemptReport.Phase.RUNNING,
        new LogChunk(
            job.stored,
            new LogPosition(job.stored.source() + size, job.stored.length() + size),
            job.unsent),
        job.hasEnded ? Outcome.succeeded(0, Map.of()) : null,
        DETAILS);
  }

  private void obey(Action action) {
    if (action instanceof Action.Launch launch && !jobs.containsKey(launch.attempt())) {
      Job job = new Job();
      jobs.put(launch.attempt(), job);
      later(
          jobLength.get(),
          () -> {
            job.unsent += "INFO - It has ended.\n";
            job.hasEnded = true;
            beat();
          });
    } else if (action instanceof Action.ContinueLog next) {
      Job job = requireNonNull(jobs.get(next.attempt()));
      job.unsent = job.unsent.substring((int) (next.position().length() - job.stored.length()));
      job.stored = next.position();
    } else if (action instanceof Action.Release release && jobs.remove(release.attempt()) != null) {
      listener.ended();
    }
  }

  private void later(Duration delay, Runnable step) {
    var unused = thread.schedule(step, delay.toMillis(), TimeUnit.MILLISECONDS);
  }
}

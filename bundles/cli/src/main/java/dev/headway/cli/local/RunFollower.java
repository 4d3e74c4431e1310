package dev.headway.cli.local;

import static java.util.Objects.requireNonNull;

import dev.headway.cli.report.TextFormat;
import dev.headway.core.RefusedException;
import dev.headway.core.run.Status;
import dev.headway.internal.log.RunLogs;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunEvent;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import dev.headway.runtime.LocalCluster;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * Starts a run and prints its progress until it ends. An interrupt cancels the run, and the output
 * continues until the run has ended.
 */
public final class RunFollower {
  private static final long REDRAW_MILLIS = 100;

  private record ReceivedEvent(RunEvent event, long time) {}

  private final JobSubmissionProtocol tracker;
  private final Predicate<String> isShown;
  private final Terminal terminal;
  private final JobOutputPrinter outputPrinter;
  private final RunProgressTracker progress;
  private final ApprovalPrompt approvals;
  private final BlockingQueue<ReceivedEvent> arrivals = new LinkedBlockingQueue<>();

  /**
   * Creates a follower.
   *
   * @param jobs the nested ids of the jobs that are to run
   * @param isShown whether a job is reported, which one that is left to an earlier run is not
   */
  public RunFollower(
      JobSubmissionProtocol tracker,
      RunLogs logs,
      Set<String> jobs,
      Predicate<String> isShown,
      Terminal terminal,
      ApprovalPrompt approvals) {
    this.approvals = approvals;
    this.tracker = tracker;
    this.isShown = isShown;
    this.terminal = terminal;
    this.outputPrinter = new JobOutputPrinter(logs, terminal, List.copyOf(jobs));
    this.progress = new RunProgressTracker(jobs.size(), now());
  }

  /**
   * Submits the run, prints the heading and returns the run as it ended. The JobTracker must have
   * no other run, except those that this one starts.
   */
  @SuppressWarnings("try") // The body does not use the subscription.
  public NodeView run(LongSupplier submission, List<String> heading) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    try (JobSubmissionProtocol.Subscription events =
        tracker.subscribe(event -> arrivals.add(new ReceivedEvent(event, now())))) {
      long runId = submission.getAsLong();
      heading.forEach(terminal::line);
      while (!showNext(runId)) {
        explainWaits(runId);
        if (arrivals.isEmpty()) {
          approvals.advance(terminal);
          terminal.flush(approvals.isAsking() ? "" : progress.line(now()));
        }
      }
      NodeView flow = tracker.run(runId).flow();
      RunSummaryPrinter.print(flow, isShown, terminal);
      terminal.flush("");
      return flow;
    }
  }

  /** Prints the next event, if one arrives in time. Returns whether the run has ended. */
  private boolean showNext(long runId) {
    ReceivedEvent arrival;
    try {
      arrival = arrivals.poll(REDRAW_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      cancel(runId);
      return false;
    }
    if (arrival == null) {
      return false;
    }
    approvals.record(arrival.event());
    if (arrival.event().runId() != runId) {
      outputPrinter.nameRun(arrival.event().runId(), id -> tracker.summary(id).flow());
    }
    if (arrival.event() instanceof RunEvent.LogGrew log) {
      outputPrinter.printNewOutput(log);
    } else if (arrival.event() instanceof RunEvent.TaskEnded task) {
      outputPrinter.printTask(task);
    } else if (arrival.event() instanceof RunEvent.JobChanged change
        && (change.runId() != runId || isShown.test(change.nestedId()))) {
      outputPrinter.printChange(
          change,
          change.runId() == runId ? progress.record(change, arrival.time()) : OptionalLong.empty());
    }
    return arrival.event() instanceof RunEvent.RunChanged run
        && run.runId() == runId
        && run.status().isFinal();
  }

  private void cancel(long runId) {
    try {
      tracker.control(runId, RunControl.CANCEL, LocalCluster.USER);
      terminal.line("Interrupted. Killing the jobs.");
    } catch (RefusedException refusal) {
      // A conflict means that the run has just ended by itself.
      if (refusal.kind() != RefusedException.Kind.CONFLICT) {
        throw refusal;
      }
    }
  }

  private void explainWaits(long runId) {
    Set<String> jobs = progress.takeUnexplained(now());
    if (jobs.isEmpty()) {
      return;
    }
    Map<String, List<String>> byReason = new LinkedHashMap<>();
    tracker
        .run(runId)
        .flow()
        .jobs()
        .filter(job -> job.status() == Status.QUEUED && jobs.contains(job.nestedId()))
        .forEach(
            job ->
                byReason
                    .computeIfAbsent(requireNonNull(job.reason()), reason -> new ArrayList<>())
                    .add(job.nestedId()));
    byReason.forEach(
        (reason, names) ->
            outputPrinter.printNote(TextFormat.list(names, 1), Terminal.Style.DIM, reason));
  }

  private static long now() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }
}

package dev.headway.jobtracker.view;

import dev.headway.core.Durations;
import dev.headway.core.run.Occasion;
import dev.headway.core.run.Status;
import dev.headway.core.run.WorkerView;
import dev.headway.core.store.AttemptRecord;
import dev.headway.core.store.JobRecord;
import dev.headway.core.worker.InterTrackerProtocol;
import dev.headway.jobtracker.graph.Node;
import dev.headway.jobtracker.run.Terms;
import dev.headway.jobtracker.state.Waits;
import dev.headway.jobtracker.state.WorkerState;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Says in one sentence why a node waits. The sentence is derived when asked for, so it is never
 * stale.
 */
final class WaitReasons {
  /** Twice the longest poll, after which a healthy worker would have been heard again. */
  private static final long SILENCE_MILLIS = 2 * InterTrackerProtocol.LONGEST_POLL.toMillis();

  private static final int MOST_NAMES = 3;
  private static final String NO_STORE =
      "Waiting for the JobTracker, which cannot store changes at present.";

  private final RunSnapshot snapshot;

  /** Null if the JobTracker could not be asked, or the run has ended. */
  private final @Nullable Waits waits;

  private final long now;
  private final Map<String, String> slotReasonsByType = new HashMap<>();

  WaitReasons(RunSnapshot snapshot, @Nullable Waits waits, long now) {
    this.snapshot = snapshot;
    this.waits = waits;
    this.now = now;
  }

  /** Why the node waits; otherwise why it ended as it did, if that needs saying. */
  @Nullable String of(Node node) {
    JobRecord job = snapshot.job(node);
    return switch (job.status()) {
      case PREPARING -> hold().orElseGet(this::firstQueued);
      case READY, DISABLED -> beforeItsTurn(node);
      case QUEUED -> queued(node, job);
      case RUNNING -> node.isFlow() ? null : onWorker(node).orElse(null);
      case KILLING ->
          onWorker(node)
              .orElse(
                  node.isFlow()
                      ? "Waiting for its jobs to stop."
                      : "Waiting for its processes to stop.");
      default -> job.reason();
    };
  }

  private Optional<String> hold() {
    return Optional.ofNullable(waits).flatMap(Waits::hold);
  }

  private @Nullable String firstQueued() {
    return snapshot.recorded().stream()
        .filter(job -> job.status() == Status.QUEUED)
        .findFirst()
        .map(job -> queued(snapshot.graph().nodes().get(job.job()), job))
        .orElse(null);
  }

  private String beforeItsTurn(Node node) {
    for (Node flow : node.embeddingFlows()) {
      Status status = snapshot.job(flow).status();
      if (status == Status.SKIPPED || status == Status.CANCELLED) {
        return "Its flow " + flow.nestedId() + " did not run.";
      }
      if (status == Status.READY || status == Status.DISABLED) {
        return "Waiting for the turn of its flow " + flow.nestedId() + ".";
      }
    }
    List<String> names =
        node.parents().stream()
            .filter(parent -> !snapshot.job(parent).status().isFinal())
            .map(Node::name)
            .toList();
    if (names.isEmpty()) {
      return snapshot.run().progress().status() == Status.PAUSED
          ? "Waiting for the run to be resumed."
          : hold().orElse("Waiting for the run to begin.");
    }
    String more = names.size() > MOST_NAMES ? " and " + (names.size() - MOST_NAMES) + " more" : "";
    return "Waiting for "
        + String.join(", ", names.subList(0, Math.min(MOST_NAMES, names.size())))
        + more
        + " to finish.";
  }

  private String queued(Node node, JobRecord job) {
    if (job.dueTime() > now) {
      long seconds = (job.dueTime() - now + 999) / 1000;
      return "Waiting "
          + Durations.format(Duration.ofSeconds(seconds))
          + " more before retry "
          + job.attempt()
          + ".";
    }
    if (waits != null && waits.pipelined().containsKey(node.index())) {
      return waits.pipelined().get(node.index());
    }
    if (waits != null && waits.mostJobs().isPresent()) {
      return "Waiting for another job of the run to end: "
          + Terms.MOST_JOBS
          + " allows "
          + waits.mostJobs().getAsInt()
          + " at once.";
    }
    return slotReasonsByType.computeIfAbsent(node.definition().type(), this::forSlot);
  }

  private String forSlot(String type) {
    if (waits == null) {
      return NO_STORE;
    }
    String placedOn = snapshot.run().progress().worker();
    List<WorkerState> candidates =
        waits.workers().stream()
            .filter(worker -> placedOn == null || worker.id().equals(placedOn))
            .toList();
    List<WorkerView> present =
        candidates.stream()
            .filter(worker -> absence(worker).isEmpty())
            .flatMap(worker -> worker.view().stream())
            .toList();
    if (present.isEmpty()) {
      return candidates.stream()
          .flatMap(worker -> absence(worker).stream())
          .findFirst()
          .orElse("Waiting for a worker: none is connected.");
    }
    int slots =
        present.stream()
            .filter(
                worker ->
                    worker.jobTypes().stream().anyMatch(offered -> offered.name().equals(type)))
            .mapToInt(WorkerView::slots)
            .sum();
    if (slots == 0) {
      return placedOn == null
          ? "Waiting for a worker that offers the job type '" + type + "'."
          : "Waiting for worker "
              + placedOn
              + ", which has the run's directory, to offer the job type '"
              + type
              + "'.";
    }
    if (snapshot.run().submission().occasion().source() == Occasion.Source.BACKFILL) {
      return "Waiting for a slot: backfills leave a fifth of them to other runs.";
    }
    return "Waiting for a free slot: "
        + (slots == 1 ? "the only one is" : "all " + slots + " are")
        + " in use.";
  }

  /** What holds up an attempt that a worker has been given, if anything does. */
  private Optional<String> onWorker(Node node) {
    List<AttemptRecord> attempts = snapshot.attempts(node);
    if (attempts.isEmpty()) {
      return Optional.empty();
    }
    if (waits == null) {
      return Optional.of(NO_STORE);
    }
    AttemptRecord attempt = attempts.get(attempts.size() - 1);
    return waits.workers().stream()
        .filter(worker -> worker.id().equals(attempt.worker()))
        .findFirst()
        .flatMap(
            worker ->
                absence(worker)
                    .or(
                        () ->
                            worker.localising().contains(attempt.id())
                                ? Optional.of(
                                    "Waiting for the project to be copied into the run's directory.")
                                : Optional.empty()));
  }

  private Optional<String> absence(WorkerState worker) {
    if (worker.view().isEmpty()) {
      return Optional.of(
          "Waiting for worker " + worker.id() + " to report after the JobTracker's restart.");
    }
    long silence = now - worker.lastHeard();
    return silence < SILENCE_MILLIS
        ? Optional.empty()
        : Optional.of(
            "Waiting for worker "
                + worker.id()
                + ", which has been silent for "
                + Durations.format(Duration.ofSeconds(silence / 1000))
                + ".");
  }
}

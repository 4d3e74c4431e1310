package dev.headway.jobtracker.view;

import dev.headway.core.Durations;
import dev.headway.core.run.Status;
import dev.headway.internal.store.JobRecord;
import dev.headway.jobtracker.graph.Node;
import dev.headway.jobtracker.state.WaitSnapshot;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Says in one sentence why a node waits. The sentence is derived when asked for, so it is never
 * stale.
 */
final class WaitReasons {

  private static final int MAX_NAMES = 3;
  private static final String NO_STORE =
      "Waiting for the JobTracker, which cannot store changes at present.";

  private final RunSnapshot snapshot;

  /** Null if the JobTracker could not be asked, or the run has ended. */
  private final @Nullable WaitSnapshot waits;

  private final long now;

  WaitReasons(RunSnapshot snapshot, @Nullable WaitSnapshot waits, long now) {
    this.snapshot = snapshot;
    this.waits = waits;
    this.now = now;
  }

  /**
   * Returns why the node is waiting or, if it has ended, the stored reason for its status. Null if
   * there is none.
   */
  @Nullable String of(Node node) {
    JobRecord job = snapshot.job(node);
    if (waits != null && waits.quarantine().isPresent() && !job.status().isFinal()) {
      return waits.quarantine().get();
    }
    return switch (job.status()) {
      case PREPARING -> notBegunReason().orElseGet(this::firstQueued);
      case READY, DISABLED -> pendingReason(node);
      case QUEUED -> queued(node, job);
      case RUNNING -> node.isFlow() ? null : trackerReason(node).orElse(null);
      case KILLING ->
          trackerReason(node)
              .orElse(
                  node.isFlow()
                      ? "Waiting for its jobs to stop."
                      : "Waiting for its processes to stop.");
      default -> job.reason();
    };
  }

  private Optional<String> notBegunReason() {
    return Optional.ofNullable(waits).flatMap(WaitSnapshot::notBegunReason);
  }

  private @Nullable String firstQueued() {
    return snapshot.recorded().stream()
        .filter(job -> job.status() == Status.QUEUED)
        .findFirst()
        .map(job -> queued(snapshot.graph().at(job.job()).orElseThrow(), job))
        .orElse(null);
  }

  private String pendingReason(Node node) {
    for (Node flow : node.embeddingFlows()) {
      Status status = snapshot.job(flow).status();
      if (status == Status.SKIPPED || status == Status.CANCELLED) {
        return "Its flow " + flow.nestedId() + " did not run.";
      }
      if (status == Status.READY || status == Status.DISABLED) {
        return "Waiting for its flow " + flow.nestedId() + " to start.";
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
          : notBegunReason().orElse("Waiting for the run to begin.");
    }
    String more = names.size() > MAX_NAMES ? " and " + (names.size() - MAX_NAMES) + " more" : "";
    return "Waiting for "
        + String.join(", ", names.subList(0, Math.min(MAX_NAMES, names.size())))
        + more
        + " to finish.";
  }

  private String queued(Node node, JobRecord job) {
    if (job.attempt() > 0 && job.dueTime() > now) {
      long seconds = (job.dueTime() - now + 999) / 1000;
      return "Waiting "
          + Durations.format(Duration.ofSeconds(seconds))
          + " more before retry "
          + job.attempt()
          + ".";
    }
    return trackerReason(node).orElse("Waiting for a slot.");
  }

  /**
   * Returns the JobTracker's reason for the job's wait. There may be none, because the job may have
   * progressed since the store was read.
   */
  private Optional<String> trackerReason(Node node) {
    return waits == null
        ? Optional.of(NO_STORE).filter(any -> !node.isFlow())
        : Optional.ofNullable(waits.jobs().get(node.index()));
  }
}

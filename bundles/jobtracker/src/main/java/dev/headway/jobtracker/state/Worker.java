package dev.headway.jobtracker.state;

import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.run.Occasion;
import dev.headway.core.run.WorkerView;
import dev.headway.core.worker.AttemptId;
import dev.headway.core.worker.AttemptReport;
import dev.headway.core.worker.Heartbeat;
import dev.headway.core.worker.HeartbeatReply;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the JobTracker knows of one worker. */
final class Worker {
  final String id;
  final Map<AttemptId, Attempt> attempts = new LinkedHashMap<>();

  /** Null in safe mode: the store names the worker, but it has not reported since start-up. */
  @Nullable Heartbeat latest;

  /** The answer to {@link #latest}, while that is being held. */
  @Nullable CompletableFuture<HeartbeatReply> poll;

  long lastHeard;

  Worker(String id, long now) {
    this.id = id;
    this.lastHeard = now;
  }

  /** False for a heartbeat that was overtaken on its way, or sent by a process since replaced. */
  boolean isNews(Heartbeat heartbeat) {
    if (latest == null) {
      return true;
    }
    int byIncarnation =
        Long.compare(heartbeat.worker().incarnation(), latest.worker().incarnation());
    return byIncarnation > 0 || (byIncarnation == 0 && heartbeat.sequence() > latest.sequence());
  }

  boolean offers(String jobType) {
    if (latest != null) {
      for (JobTypeDescription type : latest.jobTypes()) {
        if (type.name().equals(jobType)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Derived afresh each time, so that no way of ending can leak a slot. */
  int usedSlots() {
    int used = attempts.size();
    for (AttemptReport report : reports()) {
      // An attempt that was given up for lost holds its slot until its processes are gone.
      if (report.phase() != AttemptReport.Phase.ENDED && !attempts.containsKey(report.attempt())) {
        used++;
      }
    }
    return used;
  }

  /**
   * Priority alone would not do: once long jobs have every slot, a tick waits for them. So
   * backfills leave a fifth.
   */
  boolean hasRoomForBackfill() {
    int slots = latest == null ? 0 : latest.slots();
    return attempts.values().stream()
            .filter(attempt -> attempt.run.isOf(Occasion.Source.BACKFILL))
            .count()
        < Math.max(1, slots - Math.max(1, slots / 5));
  }

  List<AttemptReport> reports() {
    return latest == null ? List.of() : latest.attempts();
  }

  WorkerState state() {
    Optional<WorkerView> view =
        Optional.ofNullable(latest)
            .map(
                heartbeat ->
                    new WorkerView(
                        id,
                        heartbeat.worker().host(),
                        heartbeat.slots(),
                        usedSlots(),
                        heartbeat.jobTypes(),
                        heartbeat.jobTypeSources()));
    Set<AttemptId> localising =
        reports().stream()
            .filter(report -> report.phase() == AttemptReport.Phase.LOCALISING)
            .map(AttemptReport::attempt)
            .collect(Collectors.toSet());
    return new WorkerState(id, view, lastHeard, localising);
  }
}

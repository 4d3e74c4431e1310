package dev.headway.jobtracker.worker;

import dev.headway.core.Durations;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.scheduling.Needs;
import dev.headway.core.worker.Resources;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.run.WorkerView;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.AttemptReport;
import dev.headway.internal.worker.Heartbeat;
import dev.headway.internal.worker.HeartbeatReply;
import dev.headway.internal.worker.InterTrackerProtocol;
import dev.headway.internal.worker.WorkerIdentity;
import dev.headway.jobtracker.run.Run;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the JobTracker knows of one worker. */
public final class WorkerState {
  /** Twice the longest poll, after which a healthy worker would have been heard again. */
  public static final long SILENCE_MILLIS = 2 * InterTrackerProtocol.LONGEST_POLL.toMillis();

  /** Enough to share the cost of a commit, and few enough to hold up no other job. */
  public static final int MOST_INSTANT = 50;

  final String id;
  final Map<AttemptId, RunningAttempt> attempts = new LinkedHashMap<>();

  /** The runs that have been killed since it was last answered. */
  final Set<RunKey> killedRuns = new LinkedHashSet<>();

  /** Null in safe mode: the store names the worker, but it has not reported since start-up. */
  @Nullable Heartbeat latest;

  /** The answer to {@link #latest}, while that is being held. */
  @Nullable CompletableFuture<HeartbeatReply> poll;

  long lastHeard;
  long lastLaunchTime;

  /** Until when it gets no new runs, for having failed jobs that succeed elsewhere. */
  long asideUntil;

  /** Whether its idempotent attempts have been looked at in its present silence. */
  boolean isDoubted;

  private Map<String, JobTypeDescription> types = Map.of();

  /** The runs whose directories it had when it last said, and when that was. */
  private Set<Long> directories = Set.of();

  private long directoriesTime = -1;

  WorkerState(String id, long now) {
    this.id = id;
    this.lastHeard = now;
  }

  /** False for a heartbeat that was overtaken on its way, or sent by a process since replaced. */
  public boolean isNews(Heartbeat heartbeat) {
    if (latest == null || !latest.worker().place().equals(heartbeat.worker().place())) {
      return true;
    }
    int byIncarnation =
        Long.compare(heartbeat.worker().incarnation(), latest.worker().incarnation());
    return byIncarnation > 0 || (byIncarnation == 0 && heartbeat.sequence() > latest.sequence());
  }

  public boolean hasSuccessor(WorkerIdentity sender) {
    return latest != null && latest.worker().incarnation() > sender.incarnation();
  }

  public void hear(Heartbeat heartbeat, CompletableFuture<HeartbeatReply> answer, long now) {
    if (latest == null || !latest.jobTypes().equals(heartbeat.jobTypes())) {
      types =
          heartbeat.jobTypes().stream()
              .collect(
                  Collectors.toMap(
                      JobTypeDescription::name, type -> type, (first, second) -> first));
    }
    if (latest == null) {
      // They were read from the store, before anyone knew which types are instant.
      attempts.values().forEach(attempt -> attempt.isInstant = isInstant(attempt.task.needs()));
    }
    if (heartbeat.directories() != null) {
      directories = heartbeat.directories();
      directoriesTime = now;
    }
    latest = heartbeat;
    poll = answer;
    lastHeard = now;
    isDoubted = false;
  }

  public boolean lacksDirectoryOf(Run run) {
    return run.placement().existedBefore(directoriesTime) && !directories.contains(run.key().id());
  }

  public boolean offers(String jobType) {
    return types.containsKey(jobType);
  }

  /**
   * The job that places a run takes a slot, whatever its type, so that runs go where there is room.
   */
  public boolean isInstant(Needs needs) {
    JobTypeDescription type = types.get(needs.jobType());
    return type != null && type.isInstant() && needs.worker() != null;
  }

  public boolean hasRoomForInstant() {
    return attempts.size() < MOST_INSTANT
        || attempts.values().stream().filter(attempt -> attempt.isInstant).count() < MOST_INSTANT;
  }

  public Resources resources() {
    return latest == null ? Resources.UNKNOWN : latest.resources();
  }

  public int slots() {
    return latest == null ? 0 : latest.slots();
  }

  /** By its id, its host or its number. */
  public boolean isCalled(String name) {
    return name.equals(id)
        || name.equals(String.valueOf(WorkerView.numberOf(id)))
        || (latest != null && name.equalsIgnoreCase(latest.worker().host()));
  }

  /** Derived afresh each time, so that no way of ending can leak a slot. */
  public int usedSlots() {
    int used = (int) slotHolders().count();
    for (AttemptReport report : reports()) {
      // An attempt that was given up for lost holds its slot until its processes are gone.
      if (report.phase() != AttemptReport.Phase.ENDED && !attempts.containsKey(report.attempt())) {
        used++;
      }
    }
    return used;
  }

  /** Whether it has that much, even if its attempts hold it at present. */
  public boolean hasMemory(long bytes) {
    return resources().memory() < 0 || bytes <= resources().memory();
  }

  public boolean hasFreeMemory(long bytes) {
    return bytes == 0
        || hasMemory(
            bytes + slotHolders().mapToLong(attempt -> attempt.task.needs().memory()).sum());
  }

  /**
   * Priority alone would not do: once long jobs have every slot, a tick waits for them. So
   * backfills leave a fifth.
   */
  public boolean hasRoomForBackfill() {
    return slotHolders().filter(attempt -> attempt.task.needs().isBackfill()).count()
        < Math.max(1, slots() - Math.max(1, slots() / 5));
  }

  public List<AttemptReport> reports() {
    return latest == null ? List.of() : latest.attempts();
  }

  /** The sentence for what waits for it, if it has not been heard lately. */
  public Optional<String> absence(long now) {
    if (latest == null) {
      return Optional.of("Waiting for worker " + id + " to report after the JobTracker's restart.");
    }
    long silence = now - lastHeard;
    return silence < SILENCE_MILLIS
        ? Optional.empty()
        : Optional.of(
            "Waiting for worker "
                + id
                + ", which has been silent for "
                + Durations.format(Duration.ofSeconds(silence / 1000))
                + ".");
  }

  /** Whether it is listening, and has a free slot. */
  boolean isOpen() {
    return poll != null && slotHolders().count() < slots();
  }

  Stream<RunningAttempt> slotHolders() {
    return attempts.values().stream().filter(attempt -> attempt.holdsSlot && !attempt.isInstant);
  }

  public String host() {
    return latest == null ? "" : latest.worker().host();
  }

  public String id() {
    return id;
  }

  public Map<AttemptId, RunningAttempt> attempts() {
    return attempts;
  }

  public @Nullable CompletableFuture<HeartbeatReply> poll() {
    return poll;
  }

  public void setPoll(@Nullable CompletableFuture<HeartbeatReply> poll) {
    this.poll = poll;
  }

  public @Nullable Heartbeat latest() {
    return latest;
  }

  public long lastHeard() {
    return lastHeard;
  }

  public void setLastHeard(long lastHeard) {
    this.lastHeard = lastHeard;
  }

  public boolean isDoubted() {
    return isDoubted;
  }

  public void setDoubted(boolean isDoubted) {
    this.isDoubted = isDoubted;
  }

  public long asideUntil() {
    return asideUntil;
  }

  public long lastLaunchTime() {
    return lastLaunchTime;
  }

  public void setLastLaunchTime(long lastLaunchTime) {
    this.lastLaunchTime = lastLaunchTime;
  }

  public Set<RunKey> killedRuns() {
    return killedRuns;
  }
}

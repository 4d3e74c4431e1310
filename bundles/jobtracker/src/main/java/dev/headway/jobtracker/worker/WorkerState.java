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
import dev.headway.internal.worker.JobTypeSource;
import dev.headway.internal.worker.WorkerIdentity;
import dev.headway.jobtracker.graph.Node;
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
  /** Twice the longest poll. A healthy worker sends another heartbeat within this time. */
  public static final long SILENCE_MILLIS = 2 * InterTrackerProtocol.MAX_POLL.toMillis();

  /**
   * The limit on a worker's concurrent instant jobs: enough to share the cost of a commit, and few
   * enough not to delay other jobs.
   */
  public static final int MAX_INSTANT_JOBS = 50;

  final String id;
  final Map<AttemptId, RunningAttempt> attempts = new LinkedHashMap<>();

  /** The runs that have been killed since the last reply to this worker. */
  final Set<RunKey> killedRuns = new LinkedHashSet<>();

  /** Null in safe mode: the store names the worker, but it has not reported since start-up. */
  @Nullable Heartbeat lastHeartbeat;

  /** The reply to {@link #lastHeartbeat}, while that reply is being held. */
  @Nullable CompletableFuture<HeartbeatReply> poll;

  long lastHeard;
  long lastLaunchTime;

  /** Until this time the worker gets no new runs, because it failed jobs that succeed elsewhere. */
  long blacklistedUntil;

  /**
   * Whether the worker's idempotent attempts have already been considered for a rerun during its
   * current silence.
   */
  boolean idempotentRerunChecked;

  private Map<String, JobTypeDescription> types = Map.of();
  private Optional<String> stockNoopVersion = Optional.empty();

  /**
   * The ids of the runs whose directories the worker last reported. The next field is the time of
   * that report.
   */
  private Set<Long> directories = Set.of();

  private long directoriesTime = -1;

  WorkerState(String id, long now) {
    this.id = id;
    this.lastHeard = now;
  }

  /**
   * Returns false for a heartbeat that arrived out of order, or whose process has since been
   * replaced.
   */
  public boolean isNewer(Heartbeat heartbeat) {
    if (lastHeartbeat == null
        || !lastHeartbeat.worker().locationId().equals(heartbeat.worker().locationId())) {
      return true;
    }
    int byIncarnation =
        Long.compare(heartbeat.worker().incarnation(), lastHeartbeat.worker().incarnation());
    return byIncarnation > 0
        || (byIncarnation == 0 && heartbeat.sequence() > lastHeartbeat.sequence());
  }

  public boolean hasSuccessor(WorkerIdentity sender) {
    return lastHeartbeat != null && lastHeartbeat.worker().incarnation() > sender.incarnation();
  }

  public void recordHeartbeat(
      Heartbeat heartbeat, CompletableFuture<HeartbeatReply> answer, long now) {
    if (lastHeartbeat == null || !lastHeartbeat.jobTypes().equals(heartbeat.jobTypes())) {
      types =
          heartbeat.jobTypes().stream()
              .collect(
                  Collectors.toMap(
                      JobTypeDescription::name, type -> type, (first, second) -> first));
    }
    if (lastHeartbeat == null
        || !lastHeartbeat.jobTypeSources().equals(heartbeat.jobTypeSources())) {
      stockNoopVersion = stockNoopVersionIn(heartbeat.jobTypeSources());
    }
    if (lastHeartbeat == null) {
      // These attempts were loaded from the store before it was known which job types are instant.
      attempts.values().forEach(attempt -> attempt.isInstant = isInstant(attempt.task.needs()));
    }
    if (heartbeat.directories() != null) {
      directories = heartbeat.directories();
      directoriesTime = now;
    }
    lastHeartbeat = heartbeat;
    poll = answer;
    lastHeard = now;
    idempotentRerunChecked = false;
  }

  private static Optional<String> stockNoopVersionIn(List<JobTypeSource> sources) {
    List<JobTypeSource> active =
        sources.stream()
            .filter(source -> source.state() == JobTypeSource.State.ACTIVE)
            .filter(source -> source.types().contains(Node.NOOP))
            .toList();
    return active.size() == 1 && active.get(0).note().equals(JobTypeSource.BUILT_IN)
        ? Optional.of(active.get(0).version())
        : Optional.empty();
  }

  /** Returns the version of the worker's {@code noop}, unless the site has replaced that type. */
  public Optional<String> stockNoopVersion() {
    return stockNoopVersion;
  }

  public boolean lacksDirectoryOf(Run run) {
    return run.placement().existedBefore(directoriesTime) && !directories.contains(run.key().id());
  }

  public boolean offers(String jobType) {
    return types.containsKey(jobType);
  }

  /**
   * Returns whether the job needs no slot. The job that decides a run's worker always takes a slot,
   * whatever its type, so that runs are placed where there is capacity.
   */
  public boolean isInstant(Needs needs) {
    JobTypeDescription type = types.get(needs.jobType());
    return type != null && type.isInstant() && needs.worker() != null;
  }

  public boolean hasRoomForInstant() {
    return attempts.size() < MAX_INSTANT_JOBS
        || attempts.values().stream().filter(attempt -> attempt.isInstant).count()
            < MAX_INSTANT_JOBS;
  }

  public Resources resources() {
    return lastHeartbeat == null ? Resources.UNKNOWN : lastHeartbeat.resources();
  }

  public int slots() {
    return lastHeartbeat == null ? 0 : lastHeartbeat.slots();
  }

  /** Returns whether the name is this worker's id, host or number. */
  public boolean matchesName(String name) {
    return name.equals(id)
        || name.equals(String.valueOf(WorkerView.numberOf(id)))
        || (lastHeartbeat != null && name.equalsIgnoreCase(lastHeartbeat.worker().host()));
  }

  /**
   * Counts the used slots on each call, so there is no counter that an unusual ending could leave
   * too high.
   */
  public int usedSlots() {
    int used = countSlotHolders();
    for (AttemptReport report : reports()) {
      // An attempt that was declared lost occupies its slot until its processes are gone.
      if (report.phase() != AttemptReport.Phase.ENDED && !attempts.containsKey(report.attempt())) {
        used++;
      }
    }
    return used;
  }

  /**
   * Returns whether the worker has this much memory in total, even if attempts are using it now.
   */
  public boolean hasMemory(long bytes) {
    return resources().memory() < 0 || bytes <= resources().memory();
  }

  public boolean hasFreeMemory(long bytes) {
    return bytes == 0
        || hasMemory(
            bytes + slotHolders().mapToLong(attempt -> attempt.task.needs().memory()).sum());
  }

  /**
   * Backfills must leave a fifth of the slots free. Priority alone is not enough: once long
   * backfill jobs occupy every slot, a scheduled run has to wait for them.
   */
  public boolean hasRoomForBackfill() {
    return slotHolders().filter(attempt -> attempt.task.needs().isBackfill()).count()
        < Math.max(1, slots() - Math.max(1, slots() / 5));
  }

  public List<AttemptReport> reports() {
    return lastHeartbeat == null ? List.of() : lastHeartbeat.attempts();
  }

  /**
   * Returns the wait reason for jobs that need this worker, if it has not sent a heartbeat
   * recently.
   */
  public Optional<String> silenceReason(long now) {
    if (lastHeartbeat == null) {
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

  /** Returns whether the worker is waiting for a heartbeat reply and has a free slot. */
  boolean isAvailable() {
    return poll != null && countSlotHolders() < slots();
  }

  private int countSlotHolders() {
    int count = 0;
    for (RunningAttempt attempt : attempts.values()) {
      count += usesSlot(attempt) ? 1 : 0;
    }
    return count;
  }

  Stream<RunningAttempt> slotHolders() {
    return attempts.values().stream().filter(WorkerState::usesSlot);
  }

  private static boolean usesSlot(RunningAttempt attempt) {
    return attempt.holdsSlot && !attempt.isInstant;
  }

  public String host() {
    return lastHeartbeat == null ? "" : lastHeartbeat.worker().host();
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

  public @Nullable Heartbeat lastHeartbeat() {
    return lastHeartbeat;
  }

  public long lastHeard() {
    return lastHeard;
  }

  public void setLastHeard(long lastHeard) {
    this.lastHeard = lastHeard;
  }

  public boolean idempotentRerunChecked() {
    return idempotentRerunChecked;
  }

  public void setIdempotentRerunChecked(boolean isChecked) {
    this.idempotentRerunChecked = isChecked;
  }

  public long blacklistedUntil() {
    return blacklistedUntil;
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

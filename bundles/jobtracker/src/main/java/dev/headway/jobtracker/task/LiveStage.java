package dev.headway.jobtracker.task;

import dev.headway.core.run.Status;
import dev.headway.core.task.PlanSummary;
import dev.headway.core.task.Stage;
import dev.headway.core.worker.TaskId;
import dev.headway.internal.store.AttemptRecord;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stage of a plan. Its tasks are indexed by status, so that no event has to scan them all. */
public final class LiveStage {
  private static final Comparator<LiveTask> IN_ORDER = Comparator.comparingInt(LiveTask::index);

  /** How many queued tasks are examined to find one that has not failed on the worker. */
  private static final int MAX_TASKS_SEARCHED = 100;

  /** Before a task has run this long, a speculative attempt costs more than it can gain. */
  private static final long MIN_SPECULATION_AGE_MILLIS = 10_000;

  /**
   * The limit on the total size of the tasks' outputs, which is the same as for a job's outputs.
   */
  private static final int MAX_OUTPUT_LENGTH = 1 << 20;

  private final LivePlan plan;
  private final Stage definition;
  private final List<LiveTask> tasks = new ArrayList<>();
  private final NavigableSet<LiveTask> queued = new TreeSet<>(IN_ORDER);
  private final Map<String, Set<LiveTask>> queuedByHost = new HashMap<>();

  /** The tasks that have a running attempt, even if another attempt has already succeeded. */
  private final Set<LiveTask> running = new TreeSet<>(IN_ORDER);

  private final NavigableSet<LiveTask> failed = new TreeSet<>(IN_ORDER);
  private final NavigableMap<Long, LiveTask> endedByStamp = new TreeMap<>();
  private int succeededCount;
  private long succeededMillis;
  private long succeededBytes;
  private long outputLength;
  private long lastEndTime;

  @Nullable LiveStage previous;
  @Nullable LiveStage next;

  LiveStage(LivePlan plan, Stage definition, int firstTask) {
    this.plan = plan;
    this.definition = definition;
    TaskId owner = plan.record().owner().task();
    for (int index = 0; index < definition.tasks().size(); index++) {
      LiveTask task =
          new LiveTask(
              new TaskId(owner.run(), owner.job(), firstTask + index),
              this,
              index,
              plan.record().reusedOutputs().get(firstTask + index));
      tasks.add(task);
      addToIndexes(task);
    }
  }

  public LivePlan plan() {
    return plan;
  }

  public Stage definition() {
    return definition;
  }

  public List<LiveTask> tasks() {
    return tasks;
  }

  public SortedSet<LiveTask> queued() {
    return queued;
  }

  public Stream<AttemptRecord> runningAttempts() {
    return running.stream().flatMap(LiveTask::running);
  }

  /** Returns the stage whose output files this stage's tasks read. */
  public Optional<LiveStage> producer() {
    return Optional.ofNullable(definition.feed() == null ? null : previous);
  }

  /** Returns the stage whose tasks read this stage's output files. */
  public Optional<LiveStage> consumer() {
    return Optional.ofNullable(next).filter(after -> after.definition.feed() != null);
  }

  void put(LiveTask task, AttemptRecord attempt) {
    removeFromIndexes(task);
    task.put(attempt);
    addToIndexes(task);
    lastEndTime = Math.max(lastEndTime, attempt.endTime());
  }

  private void removeFromIndexes(LiveTask task) {
    if (queued.remove(task)) {
      hostsOf(task)
          .forEach(
              host ->
                  queuedByHost.computeIfPresent(
                      host, (key, all) -> all.remove(task) && all.isEmpty() ? null : all));
    }
    running.remove(task);
    failed.remove(task);
    endedByStamp.remove(task.stamp);
    updateTotals(task, -1);
  }

  private void addToIndexes(LiveTask task) {
    Status status = task.status();
    if (status == Status.QUEUED) {
      queued.add(task);
      hostsOf(task)
          .forEach(
              host -> queuedByHost.computeIfAbsent(host, key -> new TreeSet<>(IN_ORDER)).add(task));
    } else if (status == Status.FAILED) {
      failed.add(task);
    }
    if (status.isFinal()) {
      task.stamp = plan.nextStamp();
      endedByStamp.put(task.stamp, task);
    }
    if (task.running().findAny().isPresent()) {
      running.add(task);
    }
    updateTotals(task, 1);
  }

  private void updateTotals(LiveTask task, int sign) {
    outputLength +=
        sign * task.outputs().values().stream().mapToLong(value -> value.length() + 3).sum();
    task.successfulAttempt()
        .ifPresent(
            attempt -> {
              succeededCount += sign;
              succeededMillis += sign * (attempt.endTime() - attempt.startTime());
              succeededBytes += sign * attempt.facts().outputBytes();
            });
  }

  private static Stream<String> hostsOf(LiveTask task) {
    return task.definition().hosts().stream().map(LiveStage::shortHostName).distinct();
  }

  /**
   * Returns the short host name. A file system may know a machine by its fully qualified name,
   * while its worker reports only the first part.
   */
  private static String shortHostName(String host) {
    return (host.matches("[\\d.]+") ? host : host.split("\\.", 2)[0]).toLowerCase(Locale.ROOT);
  }

  private boolean hasEnded() {
    return endedByStamp.size() == tasks.size();
  }

  /**
   * Returns whether the stage needs no more attempts. That is also so once its consumer stage is
   * done, because output that is lost after that need not be recreated.
   */
  boolean isDone() {
    return hasEnded()
        || consumer().filter(after -> !after.tasks.isEmpty() && after.isDone()).isPresent();
  }

  /** Returns whether this stage and all earlier stages are done, with no attempt still running. */
  boolean isFullyStopped() {
    return isDone() && running.isEmpty() && (previous == null || previous.isFullyStopped());
  }

  private boolean mayStart() {
    Stage.Feed feed = definition.feed();
    if (previous == null || feed == null) {
      return previous == null || previous.isFullyStopped();
    }
    return previous.mayStart()
        && previous.queued.isEmpty()
        && previous.endedByStamp.size() >= Math.min(1, feed.startShare()) * previous.tasks.size();
  }

  /** Returns whether the stage may start another attempt, if it has a task that needs one. */
  public boolean hasRoom() {
    return plan.record().status() == Status.RUNNING
        && !isDone()
        && mayStart()
        && (definition.parallelism() == 0 || running.size() < definition.parallelism());
  }

  public boolean prefersHosts() {
    return !queuedByHost.isEmpty();
  }

  public boolean prefers(String host) {
    return queuedByHost.containsKey(shortHostName(host));
  }

  /**
   * Chooses the queued task for a worker, preferring one that is local to its host and has not
   * failed on it.
   */
  public Optional<LiveTask> choose(String worker, String host) {
    return Stream.concat(
            queuedByHost.getOrDefault(shortHostName(host), Set.of()).stream()
                .limit(MAX_TASKS_SEARCHED),
            queued.stream().limit(MAX_TASKS_SEARCHED))
        .filter(task -> !task.hasFailedOn(worker))
        .findFirst()
        .or(() -> queued.stream().findFirst());
  }

  /**
   * Returns the task to run speculatively: the one with the most estimated time left, if a new
   * attempt at the average speed would finish sooner. At most a tenth of the tasks may have two
   * attempts.
   */
  public Optional<LiveTask> straggler(long now) {
    if (!definition.is(Stage.Trait.SPECULATIVE)
        || succeededCount == 0
        || producer().filter(before -> !before.hasEnded()).isPresent()
        || runningAttempts().count() - running.size() >= Math.max(1, tasks.size() / 10)) {
      return Optional.empty();
    }
    long usual = succeededMillis / succeededCount;
    return running.stream()
        .filter(
            task ->
                task.canGrantCommit()
                    && task.running().count() == 1
                    && age(task, now) > Math.max(MIN_SPECULATION_AGE_MILLIS, usual)
                    && timeLeft(task, now) > usual)
        .max(Comparator.comparingLong(task -> timeLeft(task, now)));
  }

  /** Returns how long the task has run, not counting the time that it waited for its inputs. */
  private long age(LiveTask task, long now) {
    return now
        - Math.max(
            task.running().findFirst().orElseThrow().startTime(),
            producer().map(before -> before.lastEndTime).orElse(0L));
  }

  private long timeLeft(LiveTask task, long now) {
    int percent = Math.max(1, task.percent());
    return age(task, now) * (100 - percent) / percent;
  }

  /** Returns the tasks that have ended since the given stamp. */
  public Collection<LiveTask> endedAfter(long stamp) {
    return endedByStamp.tailMap(stamp, false).values();
  }

  /** Returns why this stage fails its plan, or empty if it does not. */
  Optional<String> failureReason() {
    if (failed.size() * 100L > (long) definition.toleratedPercent() * tasks.size()
        && (hasEnded() || !definition.is(Stage.Trait.EXHAUSTIVE))) {
      LiveTask first = failed.first();
      List<AttemptRecord> failures = first.failures().toList();
      return Optional.of(
          "%sTask %s failed%s: %s"
              .formatted(
                  failed.size() > 1
                      ? failed.size() + " of " + tasks.size() + " tasks failed. "
                      : "",
                  first.name(),
                  failures.size() > 1 ? " " + failures.size() + " times" : "",
                  failures.get(failures.size() - 1).facts().reason()));
    }
    if (outputLength > MAX_OUTPUT_LENGTH) {
      return Optional.of("The outputs of its tasks come to more than the limit of 1 MB.");
    }
    long limit = definition.feed() == null ? 0 : definition.feed().mostBytes();
    return producer()
        .filter(
            before ->
                limit > 0
                    && !tasks.isEmpty()
                    && before.succeededCount >= Math.max(1, before.tasks.size() / 10))
        .map(
            before ->
                before.succeededBytes / before.succeededCount * before.tasks.size() / tasks.size())
        .filter(bytes -> bytes > limit)
        .map(
            bytes ->
                "Each %s task would read about %d bytes, and the limit is %d."
                    .formatted(definition.name(), bytes, limit));
  }

  PlanSummary.Progress progress() {
    long points =
        100L * endedByStamp.size()
            + running.stream()
                .filter(task -> !task.status().isFinal())
                .mapToInt(LiveTask::percent)
                .sum();
    return new PlanSummary.Progress(
        definition.name(),
        tasks.size(),
        running.size(),
        endedByStamp.size() - failed.size(),
        failed.size(),
        tasks.isEmpty() ? 0 : (int) (points / tasks.size()));
  }
}

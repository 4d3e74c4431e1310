package dev.headway.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.Settings;
import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.scheduling.FreeSlot;
import dev.headway.core.scheduling.Needs;
import dev.headway.core.scheduling.TaskQueue;
import dev.headway.core.scheduling.WaitingTask;
import dev.headway.core.worker.Resources;
import dev.headway.core.worker.RunKey;
import dev.headway.core.worker.TaskId;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FairSchedulerTest {
  private static final Needs PLAIN = needs("command", null, null);
  private static final Slot ANY = slot("w1", 1, 8, needs -> true);

  private ClusterRules rules = ClusterRules.NONE;
  private TaskQueue queue = queue(Map.of());
  private int jobs;

  private record Slot(
      String worker, int freeSlots, Resources resources, long lastLaunchTime, Predicate<Needs> test)
      implements FreeSlot {
    @Override
    public boolean fits(Needs needs) {
      return test.test(needs);
    }

    @Override
    public boolean lacksMemoryFor(Needs needs) {
      return false;
    }
  }

  private static Slot slot(String worker, int free, long gigabytes, Predicate<Needs> test) {
    return new Slot(
        worker, free, new Resources(Set.of(), -1, gigabytes << 30, 1, 0, -1, -1, null), 0, test);
  }

  private static Needs needs(String type, String worker, String pool) {
    return new Needs(worker, null, type, Set.of(), Set.of(), 0, 0, pool, -1, false);
  }

  private TaskQueue queue(Map<String, String> values) {
    return new FairScheduler()
        .newQueue(
            new Settings(Path.of("home"), Path.of("home"), false, Clock.systemUTC(), values),
            () -> rules);
  }

  private List<WaitingTask> add(
      int count, String name, long project, long run, int priority, Needs needs) {
    List<WaitingTask> tasks =
        Stream.generate(
                () ->
                    new WaitingTask(
                        new TaskId(new RunKey(run, 0), ++jobs, 0), name, project, priority, needs))
            .limit(count)
            .toList();
    tasks.forEach(queue::add);
    return tasks;
  }

  /** Takes tasks and marks them as started, so that they keep their slots. */
  private List<WaitingTask> take(int max, FreeSlot slot) {
    return Stream.generate(() -> queue.take(slot))
        .limit(max)
        .flatMap(Optional::stream)
        .peek(queue::started)
        .toList();
  }

  private static <K> Map<K, Long> count(List<WaitingTask> tasks, Function<WaitingTask, K> key) {
    return tasks.stream().collect(Collectors.groupingBy(key, Collectors.counting()));
  }

  private static ClusterRules.Queue weighing(int weight, int cap) {
    return new ClusterRules.Queue(weight, cap, true, Set.of(), Set.of());
  }

  @Test
  void theTasksOfOneRunKeepTheirOrderAndASmallRunTakesTurnsWithAWideOne() {
    List<WaitingTask> wide = add(500, "default", 1, 1, 5, PLAIN);
    List<WaitingTask> small = add(2, "default", 1, 2, 5, PLAIN);

    assertThat(take(6, ANY))
        .containsExactly(
            wide.get(0), small.get(0), wide.get(1), small.get(1), wide.get(2), wide.get(3));
  }

  @Test
  void queuesShareByWeightAndProjectsEquallyHoweverManyRunsTheyHave() {
    rules = rules.withQueue("big", weighing(3, 999));
    add(100, "default", 1, 1, 5, PLAIN);
    LongStream.range(2, 50).forEach(run -> add(5, "big", 2, run, 5, PLAIN));
    add(100, "big", 3, 50, 5, PLAIN);

    assertThat(count(take(40, ANY), WaitingTask::projectId))
        .isEqualTo(Map.of(1L, 10L, 2L, 15L, 3L, 15L));
  }

  @Test
  void aFreedSlotGoesToTheProjectThatHasFewest() {
    add(100, "default", 1, 1, 5, PLAIN);
    take(10, ANY);
    add(100, "default", 2, 2, 5, PLAIN);

    assertThat(count(take(10, ANY), WaitingTask::projectId)).isEqualTo(Map.of(2L, 10L));
  }

  @Test
  void aHigherPriorityGoesFirstButCannotStarveALowerOne() {
    add(100, "default", 1, 1, Integer.MIN_VALUE, PLAIN);
    add(1000, "default", 1, 2, Integer.MAX_VALUE, PLAIN);

    List<WaitingTask> taken =
        Stream.generate(() -> take(1, ANY).get(0)).limit(220).peek(queue::ended).toList();

    assertThat(taken.subList(0, 20)).allMatch(task -> task.priority() > 0);
    assertThat(count(taken, task -> task.priority() > 0)).containsEntry(false, 10L);
  }

  @Test
  void aFullQueueOrPoolBlocksOnlyItsOwnTasksAndSaysSo() {
    rules = rules.withQueue("capped", weighing(1, 16)).withPool("warehouse", 2);
    List<WaitingTask> capped = add(500, "capped", 1, 1, 9, PLAIN);
    List<WaitingTask> pooled = add(5, "default", 2, 2, 9, needs("command", null, "warehouse"));
    List<WaitingTask> unknown = add(1, "default", 3, 3, 9, needs("command", null, "absent"));
    add(2, "default", 4, 4, 1, PLAIN);

    assertThat(count(take(64, ANY), WaitingTask::projectId))
        .isEqualTo(Map.of(1L, 16L, 2L, 2L, 4L, 2L));
    assertThat(
            Stream.of(capped, pooled, unknown)
                .map(
                    tasks ->
                        queue.obstacle(tasks.get(tasks.size() - 1), List.of(ANY)).orElseThrow()))
        .containsExactly(
            "Waiting for room in the queue 'capped', which may have 16 running.",
            "Waiting for room in the pool 'warehouse', which may have 2 running.",
            "Waiting for an admin to make the pool 'absent'.");
    queue.ended(pooled.get(0));
    assertThat(take(64, ANY)).containsExactly(pooled.get(2));
  }

  @Test
  void blockedTasksCostOneFitCheckAndThoseOfOtherWorkersNone() {
    LongStream.range(0, 1000)
        .forEach(run -> add(10, "default", 1, run, 5, needs("hive", null, null)));
    LongStream.range(0, 1000)
        .forEach(
            run -> add(10, "default", 1, 1000 + run, 5, needs("command", "other" + run, null)));
    List<String> asked = new ArrayList<>();

    assertThat(queue.take(slot("w1", 1, 8, needs -> !asked.add(needs.jobType())))).isEmpty();
    assertThat(asked).containsExactly("hive");
  }

  @Test
  void aRemovedTaskIsNotHandedOutAndRemovingItAgainDoesNothing() {
    WaitingTask alone = add(1, "default", 1, 1, 5, PLAIN).get(0);
    List<WaitingTask> pair = add(2, "default", 2, 2, 5, PLAIN);

    List.of(alone, alone, pair.get(0), pair.get(0)).forEach(queue::remove);

    assertThat(take(9, ANY)).containsExactly(pair.get(1));
  }

  @Test
  void azkabansFilterKeepsOnlyNewRunsFromAWorkerAndSaysSo() {
    queue =
        queue(
            Map.of(
                "azkaban.executorselector.filters", "StaticRemainingFlowSize, MinimumFreeMemory"));
    WaitingTask unplaced = add(1, "default", 1, 1, 5, PLAIN).get(0);
    List<WaitingTask> placed = add(1, "default", 1, 2, 5, needs("command", "small", null));
    Slot small = slot("small", 1, 4, needs -> true);

    assertThat(take(2, small)).isEqualTo(placed);
    assertThat(queue.obstacle(unplaced, List.of(small)).orElseThrow())
        .contains("over 6G of memory free");
    assertThat(take(2, ANY)).containsExactly(unplaced);
    assertThatThrownBy(() -> queue(Map.of("azkaban.executorselector.filters", "Memory")))
        .hasMessageContaining("not 'Memory'");
  }

  @Test
  void theEmptiestWorkerComesFirstUnlessAzkabansComparatorsSayOtherwise() {
    List<FreeSlot> slots =
        List.of(slot("roomy", 2, 64, needs -> true), slot("empty", 9, 8, needs -> true));
    String prefix = "azkaban.executorselector.comparator.";

    assertThat(queue.rank(slots)).map(FreeSlot::worker).containsExactly("empty", "roomy");
    assertThat(
            queue(Map.of(prefix + "Memory", "2", prefix + "NumberOfAssignedFlowComparator", "1"))
                .rank(slots))
        .map(FreeSlot::worker)
        .containsExactly("roomy", "empty");
  }

  @Test
  void longJobsGainNoMoreThanTheirShareWhileShortOnesComeAndGo() {
    rules = rules.withQueue("quick", weighing(5, 999));
    add(12, "default", 1, 1, 5, PLAIN);
    add(2000, "quick", 2, 2, 5, PLAIN);
    Deque<WaitingTask> running = new ArrayDeque<>(take(6, ANY));
    for (int turn = 0; turn < 1000; turn++) {
      WaitingTask done =
          running.stream().filter(task -> task.projectId() == 2).findFirst().orElseThrow();
      running.remove(done);
      queue.ended(done);
      running.addAll(take(1, ANY));
    }
    assertThat(count(List.copyOf(running), WaitingTask::queue))
        .isEqualTo(Map.of("quick", 5L, "default", 1L));
  }
}

package dev.headway.jobtracker.simulation;

import static dev.headway.jobtracker.simulation.Invariants.require;

import dev.headway.core.RefusedException;
import dev.headway.core.run.Occasion;
import dev.headway.internal.run.RetryOptions;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.Heartbeat;
import dev.headway.internal.worker.HeartbeatReply;
import dev.headway.jobtracker.commit.BatchResult;
import dev.headway.jobtracker.control.ControlRequest;
import dev.headway.jobtracker.fake.NodeSpec;
import dev.headway.jobtracker.fake.TestSite;
import dev.headway.jobtracker.graph.RunGraph;
import dev.headway.jobtracker.state.TrackerState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;

/**
 * The simulation of one seed: a phase of random requests and faults, then a fault-free phase in
 * which every run must end. It drives a real JobTracker state in place of the event loop.
 */
final class Simulation {
  static final long EXPIRY_MILLIS = 20_000;
  private static final int MAX_FAULT_FREE_TICKS = 5000;

  private record Poll(
      SimulatedMachine machine,
      Heartbeat heartbeat,
      boolean isStale,
      CompletableFuture<HeartbeatReply> reply) {}

  private final TestSite site =
      new TestSite( // Blacklisting is turned off: a restart forgets where jobs have failed, so the
          // live
          // and the
          // rebuilt state would differ.
          Map.of("headway.worker.expiry", EXPIRY_MILLIS + "ms", "headway.worker.strikes", "0"));
  private final WorkerInvariantChecker workers = new WorkerInvariantChecker(site.store);
  private final RunInvariantChecker runs = new RunInvariantChecker(site.store, workers);
  private final PollingClient client = new PollingClient();
  private final List<SimulatedMachine> machines = new ArrayList<>();
  private final List<Poll> polls = new ArrayList<>();
  private final Map<Long, ModelRun> submitted = new HashMap<>();
  private final Set<Long> cancelled = new HashSet<>();
  private final Random random;
  private final RandomFlows flows;
  private TrackerState tracker;

  Simulation(long seed) {
    // Neighbouring seeds would start java.util.Random off with nearly the same numbers.
    random = new Random(new SplittableRandom(seed).nextLong());
    flows = new RandomFlows(random);
    int networkFaults = oneOf(0, 5, 25);
    int failures = oneOf(0, 15, 45);
    for (int count = oneOf(1, 2, 3); count > 0; count--) {
      SimulatedMachine machine = new SimulatedMachine("w" + count, random, networkFaults, failures);
      machines.add(machine);
      workers.watch(machine.worker);
    }
    restartTracker();
  }

  /** Returns the runs as they ended. */
  Collection<ModelRun> run() {
    int faultPercent = oneOf(0, 3, 12);
    int crashes = oneOf(0, 3, 15);
    int cancels = oneOf(0, 0, 6);
    for (int storm = 20 + random.nextInt(80), tick = 0; tick < storm; tick++) {
      if (chance(faultPercent)) {
        int victim = random.nextInt(machines.size());
        machines.get(victim).injectFault(site.clock.millis(), victim > 0);
      }
      tick(tick == 0 || chance(5), chance(cancels), chance(crashes));
    }
    machines.forEach(SimulatedMachine::disableFaults);
    for (int tick = 0; !isIdle(); tick++) {
      require(
          tick < MAX_FAULT_FREE_TICKS,
          "every run ends, and frees its slots and directories",
          site.store.unfinishedRuns());
      tick(false, false, false);
    }
    runs.models().forEach((id, model) -> client.poll(site.views(tracker), id, model));
    return runs.models().values();
  }

  private boolean isIdle() {
    return runs.models().values().stream().allMatch(model -> model.top.hasEnded())
        && machines.stream().allMatch(machine -> machine.isIdle(site.clock.millis()))
        && tracker.workers().stream().allMatch(view -> view.usedSlots() == 0);
  }

  private void tick(boolean submit, boolean cancel, boolean crash) {
    site.clock.advance(chance(25) ? 0 : random.nextInt(2000));
    long now = site.clock.millis();
    List<Runnable> batch = new ArrayList<>();
    for (SimulatedMachine machine : machines) {
      machine.step(now);
      machine
          .arrivedHeartbeats(now)
          .forEach(heartbeat -> batch.add(() -> deliver(machine, heartbeat, now)));
    }
    if (submit) {
      batch.add(random.nextInt(batch.size() + 1), this::submit);
    }
    if (cancel) {
      batch.add(random.nextInt(batch.size() + 1), this::cancel);
    }
    tracker.advanceTo(now);
    batch.forEach(Runnable::run);
    BatchResult commit = tracker.finishBatch();
    // A crash happens before the commit, between the commit and the replies, or after both.
    int stepsDone = crash ? random.nextInt(3) : 2;
    if (stepsDone > 0) {
      site.store.commit(commit.changes());
      runs.stored(commit, submitted, cancelled, now);
      workers.stored(commit.changes(), now);
      commit.replies().forEach(Runnable::run);
      polls.removeIf(poll -> checkPoll(poll, stepsDone > 1, now));
      inspect(now);
    }
    submitted.clear();
    cancelled.clear();
    if (crash) {
      site.clock.advance(chance(20) ? 3 * EXPIRY_MILLIS : 0);
      restartTracker();
    }
  }

  private void deliver(SimulatedMachine machine, Heartbeat heartbeat, long now) {
    Poll poll =
        new Poll(machine, heartbeat, workers.delivered(heartbeat, now), new CompletableFuture<>());
    polls.add(poll);
    site.deliver(tracker, heartbeat, poll.reply());
  }

  private void submit() {
    NodeSpec flow = flows.flow("flow" + random.nextInt(2));
    RunOptions options = flows.options(flow);
    RunGraph graph = site.upload(flow.toProject(), flow.name());
    boolean mustSkip =
        options.concurrency() == RunOptions.Concurrency.SKIP
            && !tracker.unfinishedRuns(graph.version().projectId(), flow.name()).isEmpty();
    try {
      submitted.put(
          tracker.submit(
              graph,
              options,
              "ann",
              Occasion.manual(site.clock.millis(), site.clock.getZone()),
              List.of()),
          new ModelRun(flow, options));
      require(!mustSkip, "a run with the skip option does not overlap another", flow.name());
    } catch (RefusedException refusal) {
      require(mustSkip, "only an overlap refuses a run", refusal);
    }
  }

  private void cancel() {
    long runId = 1L + random.nextInt(runs.models().size() + 1);
    try {
      tracker.control(
          new ControlRequest(runId, "bob", Optional.empty(), RetryOptions.DEFAULT.missingFiles()),
          RunControl.CANCEL);
    } catch (RefusedException refusal) {
      require(
          String.valueOf(refusal.getMessage()).matches("There is no run.*|.* it ended .*"),
          "only a run that is not live refuses a cancel",
          refusal);
    }
    if (runs.models().containsKey(runId) || submitted.containsKey(runId)) {
      cancelled.add(runId);
    }
  }

  /**
   * Checks the reply to a heartbeat, or its absence. Returns whether the heartbeat has been
   * answered.
   */
  private boolean checkPoll(Poll poll, boolean repliesLeave, long now) {
    require(
        !poll.isStale()
            || (poll.reply().isDone()
                && poll.reply().join().actions().stream()
                    .allMatch(Action.Superseded.class::isInstance)),
        "a late or repeated heartbeat is not acted on",
        poll.heartbeat());
    if (!poll.reply().isDone()) {
      workers.held(poll.heartbeat());
      if (!poll.heartbeat().worker().isUnconfirmed() && workers.freeSlots(poll.heartbeat()) > 0) {
        runs.slotIdle(poll.heartbeat(), now);
      }
      return false;
    }
    HeartbeatReply reply = poll.reply().join();
    workers.answered(poll.heartbeat(), reply);
    for (Action action : reply.actions()) {
      if (action instanceof Action.Launch launch) {
        runs.launched(launch);
      }
    }
    if (repliesLeave) {
      poll.machine().send(poll.heartbeat(), reply, now);
    }
    return true;
  }

  private void inspect(long now) {
    require(
        tracker.nextDeadline() > now, "nothing that is due is left undone", tracker.nextDeadline());
    if (chance(8)) {
      runs.models().forEach((id, model) -> client.poll(site.views(tracker), id, model));
    }
    if (chance(8)) {
      Object live = ComparableTrackerState.of(tracker);
      Object rebuilt = ComparableTrackerState.of(site.startTracker());
      require(
          live.equals(rebuilt),
          "the state rebuilt from the store is the live state",
          live,
          rebuilt);
    }
  }

  private void restartTracker() {
    polls.clear();
    tracker = site.startTracker();
    workers.trackerStarted(site.clock.millis());
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  private int oneOf(int... choices) {
    return choices[random.nextInt(choices.length)];
  }
}

package dev.headway.jobtracker.fake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.RefusedException;
import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.jobtype.Deferral;
import dev.headway.core.run.Occasion;
import dev.headway.internal.cluster.ClusterProtocol;
import dev.headway.internal.run.JobControl;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.run.RetryOptions;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.WorkerView;
import dev.headway.internal.worker.DeferredWork;
import dev.headway.internal.worker.HeartbeatReply;
import dev.headway.internal.worker.InterTrackerProtocol;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.commit.BatchResult;
import dev.headway.jobtracker.control.ControlRequest;
import dev.headway.jobtracker.deferral.DeferralCoordinator;
import dev.headway.jobtracker.graph.RunGraph;
import dev.headway.jobtracker.state.TrackerState;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Drives a JobTracker's state and fake workers on the test's thread. Each step continues until no
 * more heartbeats or replies are pending.
 */
public final class TestCluster {
  public final TestSite site;
  private final Map<FakeWorker, CompletableFuture<HeartbeatReply>> polls = new LinkedHashMap<>();
  private TrackerState tracker;
  private long lastRunId;

  /** Creates a cluster that has no workers yet. */
  public TestCluster(TestSite site) {
    this.site = site;
    this.tracker = site.startTracker();
  }

  public static TestCluster withoutWorkers() {
    return new TestCluster(new TestSite(Map.of()));
  }

  public static TestCluster withSlots(int slots) {
    TestCluster cluster = withoutWorkers();
    cluster.connect(new FakeWorker("w1", slots));
    return cluster;
  }

  public FakeWorker connect(FakeWorker worker) {
    sendHeartbeat(worker);
    runUntilIdle();
    return worker;
  }

  /** Makes the worker go silent: its last heartbeat is answered, and it sends no more. */
  public void silence(FakeWorker worker) {
    polls.remove(worker);
    advanceTime(InterTrackerProtocol.MAX_POLL);
  }

  /**
   * Simulates a power cut before any claim file is synced, and waits until the worker's id is
   * confirmed again.
   */
  public void reboot(FakeWorker worker) {
    worker.reboot(process -> false);
    connect(worker);
    while (worker.identity().isUnconfirmed()) {
      advanceTime(Duration.ofSeconds(1));
    }
  }

  /** Rebuilds the JobTracker's state from the store. No worker is connected afterwards. */
  public void restartTracker() {
    polls.clear();
    tracker = site.startTracker();
  }

  public long submit(NodeSpec flow) {
    return submit(flow, RunOptions.DEFAULT);
  }

  public long submit(NodeSpec flow, RunOptions options) {
    return submit(site.upload(flow.toProject(), flow.name()), options);
  }

  public long submit(RunGraph graph, RunOptions options) {
    lastRunId =
        tracker.submit(
            graph,
            options,
            "bob",
            Occasion.manual(site.clock.millis(), site.clock.getZone()),
            List.of());
    runUntilIdle();
    return lastRunId;
  }

  public void restartAndReconnect() {
    List<FakeWorker> workers = List.copyOf(polls.keySet());
    restartTracker();
    workers.forEach(this::connect);
  }

  public void cancel() {
    control(RunControl.CANCEL);
  }

  public void control(RunControl control) {
    control(lastRunId, control);
  }

  public void control(long runId, RunControl control) {
    tracker.control(
        new ControlRequest(runId, "bob", Optional.empty(), RetryOptions.DEFAULT.missingFiles()),
        control);
    runUntilIdle();
  }

  public void control(String nestedId, JobControl control) {
    control(lastRunId, nestedId, control);
  }

  public void control(long runId, String nestedId, JobControl control) {
    tracker.control(
        new ControlRequest(runId, "bob", Optional.empty(), RetryOptions.DEFAULT.missingFiles()),
        nestedId,
        control);
    runUntilIdle();
  }

  /**
   * Retries the last run's failed jobs, or reruns it from the given job. Moves it to a newer
   * version if one is given.
   */
  public void retry(
      @Nullable String from, @Nullable RunGraph latest, RetryOptions.MissingFiles missingFiles) {
    ControlRequest request =
        new ControlRequest(lastRunId, "bob", Optional.ofNullable(latest), missingFiles);
    if (from == null) {
      tracker.control(request, RunControl.RETRY);
    } else {
      tracker.control(request, from, JobControl.RERUN);
    }
    runUntilIdle();
  }

  public void changeRules(UnaryOperator<ClusterRules> change) {
    site.store.setRules(change.apply(site.store.rules()));
    tracker.setRules(site.store.rules());
    runUntilIdle();
  }

  public List<WorkerView> workers() {
    return tracker.workers();
  }

  public ClusterProtocol.Load load() {
    return tracker.load();
  }

  /** Sends a heartbeat whose reply never reaches the worker. */
  public void heartbeatLosingReply(FakeWorker worker) {
    polls.remove(worker);
    site.deliver(tracker, worker.heartbeat(), new CompletableFuture<>());
    runUntilIdle();
  }

  public void endHold() {
    site.store.setHold(Optional.empty());
    tracker.endHold();
    runUntilIdle();
  }

  public void setAdmitting(boolean admitting) {
    site.store.setAdmitting(admitting);
    tracker.setAdmitting(admitting);
    runUntilIdle();
  }

  /**
   * Runs a request and returns the resulting statuses. If it is refused, asserts that nothing
   * changed and returns the message.
   */
  public String outcomeOf(Runnable request) {
    NodeView before = run();
    try {
      request.run();
      return statuses();
    } catch (RefusedException refusal) {
      runUntilIdle();
      assertThat(run()).isEqualTo(before);
      return refusal.getMessage();
    }
  }

  public void succeed(String... jobs) {
    Stream.of(jobs).forEach(job -> succeedWith(job, Map.of()));
  }

  public void succeedWith(String job, Map<String, String> outputs) {
    exit(process(job), Outcome.succeeded(0, outputs));
  }

  public void fail(String job) {
    exit(process(job), Outcome.failed(1, "It exited with code 1."));
  }

  public void exit(FakeProcess process, Outcome outcome) {
    process.exit(outcome);
    report();
  }

  /** Ends the processes that their workers were told to kill. */
  public void confirmKills() {
    processes()
        .filter(FakeProcess::isKilling)
        .forEach(process -> process.exit(Outcome.killed("It was killed.")));
    report();
  }

  /** Every connected worker sends a heartbeat. */
  public void report() {
    List.copyOf(polls.keySet()).forEach(this::sendHeartbeat);
    runUntilIdle();
  }

  /**
   * Advances the clock in one-second steps, because the JobTracker treats a large jump as a freeze
   * of its own process.
   */
  public void advanceTime(Duration time) {
    for (long left = time.toMillis(); left > 0; left -= 1000) {
      jumpClock(Duration.ofMillis(Math.min(left, 1000)));
    }
  }

  public void jumpClock(Duration time) {
    site.clock.advance(time.toMillis());
    tracker.advanceTo(site.clock.millis());
    runUntilIdle();
  }

  private void sendHeartbeat(FakeWorker worker) {
    polls.put(worker, new CompletableFuture<>());
    site.deliver(tracker, worker.heartbeat(), polls.get(worker));
  }

  private void runUntilIdle() {
    List<FakeWorker> answered;
    do {
      BatchResult commit = tracker.finishBatch();
      site.store.commit(commit.changes());
      commit.replies().forEach(Runnable::run);
      answered = polls.keySet().stream().filter(worker -> polls.get(worker).isDone()).toList();
      for (FakeWorker worker : answered) {
        worker.execute(polls.get(worker).join());
        if (worker.isRefused()) {
          polls.remove(worker);
        } else {
          sendHeartbeat(worker);
        }
      }
    } while (!answered.isEmpty() || tracker.nextDeadline() <= site.clock.millis());
  }

  public Stream<FakeProcess> processes() {
    return polls.keySet().stream().flatMap(worker -> worker.running().stream());
  }

  /** The names of the jobs that have a process on a connected worker. */
  public List<String> running() {
    return processes().map(process -> process.launch().name()).toList();
  }

  public FakeProcess process(String job) {
    return processes()
        .filter(process -> process.launch().name().equals(job))
        .findFirst()
        .orElseThrow(() -> new AssertionError(job + " is not among the running jobs " + running()));
  }

  /** Returns the properties that a running job was given, before substitution. */
  public Map<String, String> properties(String job) {
    Map<String, String> values = new TreeMap<>();
    process(job)
        .launch()
        .properties()
        .forEach((key, property) -> values.put(key, property.value()));
    return values;
  }

  /** Returns the run that was submitted last. */
  public NodeView run() {
    return run(lastRunId);
  }

  public NodeView run(long runId) {
    return site.views(tracker).fullView(runId).flow();
  }

  public NodeView node(String nestedId) {
    return descendants(run())
        .filter(node -> node.nestedId().equals(nestedId))
        .findFirst()
        .orElseThrow();
  }

  /** The last run in one line, as in {@code RUNNING: a SUCCEEDED, b RUNNING}. */
  public String statuses() {
    NodeView run = run();
    return descendants(run)
        .map(node -> node.nestedId() + " " + node.status())
        .collect(Collectors.joining(", ", run.status() + ": ", ""));
  }

  public static Stream<NodeView> descendants(NodeView flow) {
    return flow.nodes().stream().flatMap(node -> Stream.concat(Stream.of(node), descendants(node)));
  }

  /** Ends the worker's part of a running job, as a job type that waits does. */
  public void defer(String job, Deferral deferral, Duration timeout) {
    exit(process(job), Outcome.deferred(DeferredWork.of(deferral, timeout.toMillis())));
  }

  /** Does what the threads that serve deferred jobs do. */
  public void withDeferrals(Consumer<DeferralCoordinator> action) {
    action.accept(tracker.deferrals());
    runUntilIdle();
  }

  public DeferralCoordinator deferrals() {
    return tracker.deferrals();
  }
}

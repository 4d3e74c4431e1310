package dev.headway.jobtracker.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.RefusedException;
import dev.headway.core.run.Status;
import dev.headway.internal.run.JobControl;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.run.RetryOptions;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.NodeSpec;
import dev.headway.jobtracker.fake.TestCluster;
import dev.headway.jobtracker.fake.TestSite;
import dev.headway.jobtracker.graph.RunGraph;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Runs random flows with random controls, options, new versions, lost directories and restarts. No
 * sequence may leave a run stuck, start an attempt twice or leak a resource.
 */
class RandomControlsTest {
  private static final int SEEDS = 1500;
  private static final int CAP = 2;

  @Test
  void everyRunEndsAndEveryAttemptStartsOnce() {
    for (int seed = 0; seed < SEEDS; seed++) {
      try {
        new Scenario(seed).run();
      } catch (RuntimeException | AssertionError failure) {
        throw new AssertionError("With seed " + seed, failure);
      }
    }
  }

  private static final class Scenario {
    private final TestCluster cluster =
        new TestCluster(
            new TestSite(Map.of("azkaban.max.concurrent.runs.oneflow", String.valueOf(CAP))));
    private final FakeWorker worker = new FakeWorker("w1", 3);
    private final Set<AttemptId> started = new HashSet<>();
    private final Random random;
    private final RandomFlows flows;
    private NodeSpec flow;

    Scenario(int seed) {
      random = new Random(new SplittableRandom(seed).nextLong());
      flows = new RandomFlows(random);
      flow = flows.flow("f");
      worker.onClaim(
          process ->
              assertThat(started.add(process.id())).as("%s starts once", process.id()).isTrue());
      worker.offer("command", "spark");
      cluster.connect(worker);
    }

    void run() {
      submit();
      for (int step = 0; step < 40; step++) {
        try {
          act();
        } catch (RefusedException refusal) {
          assertThat(refusal.kind()).isNotEqualTo(RefusedException.Kind.UNAVAILABLE);
        }
        runs().forEach(Scenario::checkShape);
        assertThat(
                runs()
                    .filter(
                        run ->
                            run.status() == Status.RUNNING
                                || run.status() == Status.FAILED_FINISHING)
                    .count())
            .isLessThanOrEqualTo(CAP);
      }
      finishAllRuns();
      assertThat(cluster.site.store.unfinishedRuns()).map(cluster::run).isEmpty();
      assertThat(worker.isClean()).isTrue();
      runs().forEach(Scenario::checkShape);
    }

    private void act() {
      long runId = 1 + random.nextLong(cluster.site.store.lastRunId());
      switch (random.nextInt(15)) {
        case 0 -> submit();
        case 1, 2 -> cluster.control(runId, oneOf(List.of(RunControl.values())));
        case 3, 4, 5 -> {
          List<NodeView> nodes = TestCluster.descendants(cluster.run(runId)).toList();
          if (!nodes.isEmpty()) {
            cluster.control(runId, oneOf(nodes).nestedId(), oneOf(List.of(JobControl.values())));
          }
        }
        case 6 -> restart();
        case 8, 9 -> retry();
        case 10 -> {
          worker.directories().values().removeIf(Optional::isPresent);
          cluster.jumpClock(Duration.ofMillis(1));
          cluster.report();
        }
        case 7 -> cluster.confirmKills();
        default -> {
          if (!worker.running().isEmpty()) {
            cluster.exit(
                oneOf(worker.running()),
                random.nextInt(4) == 0
                    ? Outcome.failed(1, "It failed.")
                    : Outcome.succeeded(0, Map.of()));
          }
        }
      }
    }

    private void submit() {
      Map<String, String> parameters =
          random.nextInt(4) == 0
              ? Map.of("flow.retry.statuses", "FAILED", "flow.num.job.threads", "1")
              : Map.of();
      cluster.submit(
          flow,
          flows
              .options(flow)
              .withConcurrency(
                  oneOf(List.of(RunOptions.Concurrency.values())), 1 + random.nextInt(3))
              .withParameters(parameters));
    }

    /**
     * Retries the last run, sometimes on a new version that reuses the old job names in a different
     * graph.
     */
    private void retry() {
      List<NodeView> nodes = TestCluster.descendants(cluster.run()).toList();
      Set<String> succeeded = succeededJobs();
      RunGraph latest = null;
      if (random.nextBoolean()) {
        flow = random.nextBoolean() ? flow : flows.flow("f");
        latest = cluster.site.upload(flow.toProject(), "f");
      }
      boolean isPlain = nodes.isEmpty() || random.nextBoolean();
      RetryOptions.MissingFiles choice = oneOf(List.of(RetryOptions.MissingFiles.values()));
      cluster.retry(isPlain ? null : oneOf(nodes).nestedId(), latest, choice);
      if (isPlain
          && choice != RetryOptions.MissingFiles.RERUN
          && TestCluster.descendants(cluster.run())
              .noneMatch(node -> String.valueOf(node.condition()).contains("all_done"))) {
        assertThat(cluster.run().jobs().filter(job -> succeeded.contains(job.nestedId())))
            .as("what had succeeded")
            .allMatch(job -> job.status() == Status.SUCCEEDED);
      }
    }

    private Set<String> succeededJobs() {
      return cluster
          .run()
          .jobs()
          .filter(job -> job.status() == Status.SUCCEEDED)
          .map(NodeView::nestedId)
          .collect(Collectors.toSet());
    }

    private void restart() {
      List<NodeView> before = runs().toList();
      cluster.restartAndReconnect();
      assertThat(runs().toList()).isEqualTo(before);
    }

    private void finishAllRuns() {
      for (int round = 0; round < 2000 && !cluster.site.store.unfinishedRuns().isEmpty(); round++) {
        cluster.site.store.unfinishedRuns().stream()
            .filter(id -> cluster.run(id).status() == Status.PAUSED)
            .forEach(id -> cluster.control(id, RunControl.RESUME));
        worker.running().forEach(process -> process.exit(Outcome.succeeded(0, Map.of())));
        cluster.report();
        cluster.jumpClock(Duration.ofSeconds(1));
      }
      cluster.report();
    }

    private static void checkShape(NodeView flow) {
      for (NodeView node : flow.nodes()) {
        boolean failedByCondition = String.valueOf(flow.reason()).startsWith("Its condition");
        if (!failedByCondition
            && (flow.status() == Status.SUCCEEDED
                || flow.status() == Status.FAILED
                || flow.status() == Status.KILLED)) {
          assertThat(node.status().isFinal()).as("%s in a flow that has ended", node).isTrue();
        }
        if (failedByCondition
            || flow.status() == Status.CANCELLED
            || flow.status() == Status.SKIPPED) {
          assertThat(node.status()).isIn(Status.READY, Status.DISABLED);
        }
        if (flow.status() == Status.READY) {
          // A flow that was reset to wait for upstream jobs keeps the jobs that had succeeded in
          // it.
          assertThat(node.status()).isNotIn(Status.QUEUED, Status.RUNNING, Status.KILLING);
        }
        assertThat(node.endTime() >= 0)
            .as("%s has an end time", node)
            .isEqualTo(node.status().isFinal());
        if (node.status() == Status.READY || node.status() == Status.QUEUED) {
          assertThat(node.reason()).as("why %s waits", node).isNotBlank();
        }
        checkShape(node);
      }
    }

    private Stream<NodeView> runs() {
      return LongStream.rangeClosed(1, cluster.site.store.lastRunId()).mapToObj(cluster::run);
    }

    private <T> T oneOf(List<T> choices) {
      return choices.get(random.nextInt(choices.size()));
    }
  }
}

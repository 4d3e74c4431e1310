package dev.headway.jobtracker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.RefusedException;
import dev.headway.core.run.Occasion;
import dev.headway.internal.project.Project;
import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.fake.InMemoryServer;
import dev.headway.jobtracker.graph.RunGraph;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What the JobTracker does while a commit is in progress. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OverlappedCommitTest {
  private static final RunOptions ALONGSIDE =
      RunOptions.DEFAULT.withConcurrency(RunOptions.Concurrency.IGNORE, 0);

  private final CompletableFuture<Boolean> firstCommitSucceeds = new CompletableFuture<>();
  private final CompletableFuture<Boolean> commitHasBegun = new CompletableFuture<>();
  private final AtomicInteger commits = new AtomicInteger();
  private InMemoryServer server;
  private RunGraph graph;

  @BeforeEach
  void start(@TempDir Path home) throws IOException {
    server = new InMemoryServer(home);
    Project project =
        server.upload("nodes: [{name: a, type: command, config: {command: 'true'}}]\n").project();
    graph = server.site.versions.graph(project, "f");
    server.submit(ALONGSIDE);
    server.site.store.beforeWrite(
        () -> {
          commitHasBegun.complete(true);
          if (commits.incrementAndGet() == 1 && !firstCommitSucceeds.join()) {
            throw RefusedException.unavailable("The disk is full.", null);
          }
        });
  }

  @AfterEach
  void stop() {
    firstCommitSucceeds.complete(true);
    server.close();
  }

  /** Returns once the submission has been applied, in a batch of its own. */
  private CompletableFuture<Long> submit() {
    CompletableFuture<Boolean> isApplied = new CompletableFuture<>();
    CompletableFuture<Long> id =
        server
            .tracker
            .loop()
            .send(
                state -> {
                  isApplied.complete(true);
                  return state.submit(
                      graph, ALONGSIDE, "bob", Occasion.manual(0, ZoneOffset.UTC), List.of());
                });
    isApplied.join();
    commitHasBegun.join();
    return id;
  }

  @Test
  void laterEventsAreAppliedButNotAnsweredAndThenShareOneCommit() {
    List<CompletableFuture<Long>> runs = List.of(submit(), submit(), submit(), submit());
    assertThat(runs).noneMatch(CompletableFuture::isDone);

    firstCommitSucceeds.complete(true);
    assertThat(runs).map(CompletableFuture::join).containsExactly(2L, 3L, 4L, 5L);
    assertThat(commits).hasValueBetween(2, 3);
    assertThat(server.site.store.unfinishedRuns()).hasSize(5);
  }

  @Test
  void aFailedCommitTakesTheBatchesThatBuiltOnItWithIt() {
    List<CompletableFuture<Long>> runs = List.of(submit(), submit(), submit());
    firstCommitSucceeds.complete(false);

    runs.forEach(run -> assertThatThrownBy(run::join).hasRootCauseMessage("The disk is full."));
    assertThat(server.submit(ALONGSIDE)).isEqualTo(2);
  }

  @Test
  void monitoringGetsTheLastSnapshot() {
    ClusterAdministration cluster =
        new ClusterAdministration(server.tracker, server.site.projects, server.site.store);
    assertThat(cluster.snapshot().load().runs()).isEqualTo(1);
    CompletableFuture<Long> run = submit();
    assertThat(cluster.snapshot().load().runs()).isEqualTo(1);

    firstCommitSucceeds.complete(true);
    run.join();
    // A snapshot that was asked for during the commit may still be on its way.
    server.tracker.workers();
    assertThat(cluster.snapshot().load().runs()).isEqualTo(2);
  }
}

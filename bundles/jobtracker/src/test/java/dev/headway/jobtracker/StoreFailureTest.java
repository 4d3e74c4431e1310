package dev.headway.jobtracker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.RefusedException;
import dev.headway.core.run.Status;
import dev.headway.internal.project.Project;
import dev.headway.internal.run.RunEvent;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.worker.HeartbeatReply;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.fake.InMemoryServer;
import dev.headway.testing.store.MemoryRunStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StoreFailureTest {
  private static final String DISK_FULL = "Headway cannot write to its database: the disk is full";

  private InMemoryServer server;
  private MemoryRunStore store;
  private Project project;

  @BeforeEach
  void start(@TempDir Path home) throws IOException {
    server = new InMemoryServer(home);
    store = server.site.store;
    project =
        server.upload("nodes: [{name: a, type: command, config: {command: 'true'}}]\n").project();
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private static void fullDisk() {
    throw RefusedException.unavailable(DISK_FULL, null);
  }

  private static void assertUnavailable(Runnable request, String message) {
    assertThatThrownBy(request::run)
        .isInstanceOfSatisfying(
            RefusedException.class,
            refusal -> assertThat(refusal.kind()).isEqualTo(RefusedException.Kind.UNAVAILABLE))
        .hasMessageContaining(message);
  }

  @Test
  void aRunThatCannotBeStoredIsRefusedAndLeavesNoTrace() {
    List<RunEvent> heard = new CopyOnWriteArrayList<>();
    server.tracker.subscribe(heard::add);
    store.beforeWrite(StoreFailureTest::fullDisk);
    assertUnavailable(() -> server.submit(RunOptions.DEFAULT), DISK_FULL);
    assertUnavailable(() -> server.submit(RunOptions.DEFAULT), DISK_FULL);
    assertThat(server.tracker.isStoreUp()).isFalse();
    assertThat(heard).isEmpty();

    store.beforeWrite(() -> {});
    assertThat(server.submit(RunOptions.DEFAULT)).isEqualTo(1);
    assertThat(server.tracker.isStoreUp()).isTrue();
  }

  @Test
  void aResultThatCannotBeStoredIsTakenWhenTheStoreIsBack() {
    long id = server.submit(RunOptions.DEFAULT);
    server.exchange();
    server.worker.running().get(0).exit(Outcome.succeeded(0, Map.of()));
    store.beforeWrite(StoreFailureTest::fullDisk);
    assertThatThrownBy(server::exchange).hasRootCauseMessage(DISK_FULL);
    assertThat(server.tracker.run(id).flow().status()).isEqualTo(Status.RUNNING);

    store.beforeWrite(() -> {});
    server.exchange();
    assertThat(server.tracker.run(id).flow().status()).isEqualTo(Status.SUCCEEDED);
    assertThat(store.attempts()).hasSize(1);
  }

  @Test
  void aCommitThatWasStoredDespiteItsErrorIsPickedUp() {
    store.afterCommit(StoreFailureTest::fullDisk);
    assertUnavailable(() -> server.submit(RunOptions.DEFAULT), DISK_FULL);
    store.afterCommit(() -> {});
    assertThat(server.tracker.unfinishedRuns(project, "f")).containsExactly(1L);
  }

  @Test
  void aHeartbeatThatWasBeingHeldIsRefusedSoThatItsWorkerSendsAnother() {
    CompletableFuture<HeartbeatReply> poll = server.tracker.heartbeat(server.worker.heartbeat());
    assertThat(server.tracker.workers()).hasSize(1);
    store.beforeWrite(StoreFailureTest::fullDisk);
    assertUnavailable(() -> server.submit(RunOptions.DEFAULT), DISK_FULL);
    assertThat(poll).isCompletedExceptionally();
  }

  @Test
  void aWaitingRunBlamesTheStoreRatherThanTheWorkers() {
    long id = server.submit(RunOptions.DEFAULT);
    store.beforeWrite(StoreFailureTest::fullDisk);
    assertThatThrownBy(server::exchange).hasRootCauseMessage(DISK_FULL);
    assertThat(server.tracker.run(id).flow().reason())
        .isEqualTo("Waiting for the JobTracker, which cannot store changes at present.");
  }

  @Test
  void evenAnErrorOfTheJvmDoesNotEndTheJobTracker() {
    store.beforeWrite(
        () -> {
          throw new StackOverflowError();
        });
    assertUnavailable(() -> server.submit(RunOptions.DEFAULT), "an internal error");
    store.beforeWrite(() -> {});
    assertThat(server.submit(RunOptions.DEFAULT)).isEqualTo(1);
  }
}

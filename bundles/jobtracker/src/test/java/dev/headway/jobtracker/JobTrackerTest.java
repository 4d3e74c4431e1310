package dev.headway.jobtracker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.run.Status;
import dev.headway.internal.project.Project;
import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.MailOptions;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunEvent;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.WorkerView;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.HeartbeatReply;
import dev.headway.jobtracker.fake.InMemoryServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class JobTrackerTest {
  private static final String FLOW =
      "nodes: [{name: a, type: command, config: {command: 'true'}}]\n";

  private InMemoryServer server;

  @BeforeEach
  void start(@TempDir Path home) throws IOException {
    server = new InMemoryServer(home);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @ParameterizedTest
  @CsvSource({"false, CANCEL_ALL", "true, FINISH_ALL_POSSIBLE"})
  void aFlowsOwnFailureActionHoldsUnlessTheRequestOverridesIt(
      boolean overrides, FailureAction expected) throws IOException {
    server.upload("config: {failure.action: cancel_all}\n" + FLOW);
    long id =
        server.submit(
            new RunOptions(
                FailureAction.FINISH_ALL_POSSIBLE,
                overrides,
                RunOptions.Concurrency.SKIP,
                0,
                List.of(),
                Map.of(),
                Map.of(),
                MailOptions.DEFAULT));
    assertThat(server.site.logs.runLog(id, 0, 1000).text())
        .contains("on failure: " + expected.requestName());
  }

  @Test
  void anOptionForAJobThatDoesNotExistIsWarnedOfOnce() throws IOException {
    Project project = server.upload(FLOW).project();
    JobSubmissionProtocol.Submitted run =
        server.tracker.submit(
            project, "f", RunOptions.DEFAULT.withDisabled(List.of("typo", "typo")), "bob");
    assertThat(run.warnings()).singleElement().asString().contains("no job named 'typo'");
    assertThat(server.site.logs.runLog(run.runId(), 0, 1000).text())
        .contains("WARN - " + run.warnings().get(0));
  }

  @Test
  void cancellingARunThatIsNotLiveSaysWhy() throws IOException {
    server.upload(FLOW);
    long id = server.submit(RunOptions.DEFAULT);
    server.tracker.control(id, RunControl.CANCEL, "bob");
    assertThatThrownBy(() -> server.tracker.control(id, RunControl.CANCEL, "bob"))
        .hasMessage("Run 1 is not running: it ended KILLED.");
    assertThatThrownBy(() -> server.tracker.control(9, RunControl.CANCEL, "bob"))
        .hasMessage("There is no run 9.");
  }

  @Test
  void aHeldHeartbeatIsAnsweredAsSoonAsThereIsWork() throws IOException {
    server.upload(FLOW);
    CompletableFuture<HeartbeatReply> poll = server.tracker.heartbeat(server.worker.heartbeat());
    assertThat(server.tracker.workers()).map(WorkerView::id).containsExactly("w1");
    assertThat(poll).isNotDone();
    server.submit(RunOptions.DEFAULT);
    assertThat(poll.join().actions()).singleElement().isInstanceOf(Action.Launch.class);
  }

  @Test
  void listenersHearOfChangesOnlyOnceTheyAreStored() throws IOException {
    server.upload(FLOW);
    CompletableFuture<Optional<RunRecord>> seen = new CompletableFuture<>();
    server.tracker.subscribe(event -> seen.complete(server.site.store.run(event.runId())));
    server.submit(RunOptions.DEFAULT);
    assertThat(seen.join()).isPresent();
  }

  @Test
  void aListenerThatFailsMissesNoLaterEventAndStopsNothing() throws IOException {
    Project project = server.upload(FLOW).project();
    List<RunEvent> heard = new CopyOnWriteArrayList<>();
    server.tracker.subscribe(
        event -> {
          heard.add(event);
          throw new NoClassDefFoundError("a class of a bundle that was removed");
        });
    long id = server.submit(RunOptions.DEFAULT);
    server.tracker.control(id, RunControl.CANCEL, "bob");
    assertThat(server.tracker.unfinishedRuns(project, "f")).isEmpty();
    assertThat(heard).endsWith(new RunEvent.RunChanged(id, Status.KILLED));
  }

  @Test
  void stoppingRefusesHeldHeartbeatsAndLaterRequests() {
    CompletableFuture<HeartbeatReply> poll = server.tracker.heartbeat(server.worker.heartbeat());
    assertThat(server.tracker.workers()).hasSize(1);
    server.close();
    assertThat(poll).isCompletedExceptionally();
    assertThatThrownBy(server.tracker::workers).hasMessage("The JobTracker is stopping.");
  }
}

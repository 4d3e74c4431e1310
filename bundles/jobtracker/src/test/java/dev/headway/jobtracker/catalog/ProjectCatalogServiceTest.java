package dev.headway.jobtracker.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.RefusedException;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.run.JobControl;
import dev.headway.internal.run.RetryOptions;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.fake.FakeProcess;
import dev.headway.jobtracker.fake.InMemoryServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ProjectCatalogServiceTest {
  private InMemoryServer server;

  @BeforeEach
  void start(@TempDir Path home) throws IOException {
    server = new InMemoryServer(home);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private static String printing(String text) {
    return """
        nodes:
          - {name: a, type: command, config: {command: 'true'}}
          - {name: b, type: command, dependsOn: [a], config: {command: echo %s}}
        """
        .formatted(text);
  }

  @Test
  void aRunKeepsItsVersionThroughUploadsAndDeletion() throws IOException {
    Project project = server.upload(printing("first")).project();
    long id = server.submit(RunOptions.DEFAULT);
    server.exchange();
    FakeProcess first = server.worker.running().get(0);
    assertThat(server.upload(printing("second")).project().version()).isEqualTo(2);
    server.catalog.delete(project);
    first.exit(Outcome.succeeded(0, Map.of()));
    server.exchange();

    Action.Launch next = server.worker.running().get(0).launch();
    assertThat(next.properties().get("command").value()).isEqualTo("echo first");
    assertThat(next.archiveHash()).isEqualTo(first.launch().archiveHash());
    assertThat(server.tracker.run(id).project().version()).isEqualTo(1);
  }

  @Test
  void aFailedUploadChangesNothing() throws IOException {
    Project before = server.upload(printing("first")).project();
    ProjectDefinition definition = server.catalog.definition(before);
    ProjectCatalog.Upload upload =
        server.upload("nodes: [{name: a, type: noop, dependsOn: [absent]}]\n");
    assertThat(upload.report().hasErrors()).isTrue();
    assertThat(upload.project()).isEqualTo(before);
    assertThat(server.catalog.list()).containsExactly(before);
    assertThat(server.catalog.definition(before)).isEqualTo(definition);
    assertThat(server.upload(printing("second")).project().version()).isEqualTo(2);
  }

  @Test
  void aRunStartsFromTheLatestVersionHoweverLongAgoItsProjectWasLookedUp() throws IOException {
    Project stale = server.upload(printing("first")).project();
    server.upload(printing("second"));
    long id = server.tracker.submit(stale, "f", RunOptions.DEFAULT, "bob").runId();
    assertThat(server.tracker.run(id).project().version()).isEqualTo(2);
  }

  @Test
  void aDeletedProjectStartsNothingEvenIfItsNameIsInUseAgain() throws IOException {
    Project deleted = server.upload(printing("first")).project();
    server.catalog.delete(deleted);
    server.upload(printing("second"));
    assertThatThrownBy(() -> server.tracker.submit(deleted, "f", RunOptions.DEFAULT, "bob"))
        .hasMessage("Project sales has been deleted.");
  }

  @Test
  void aFlowThatIsNotThereIsRefusedByName() throws IOException {
    Project empty = server.catalog.create("sales", "Sales", "ann");
    assertThatThrownBy(() -> server.tracker.submit(empty, "f", RunOptions.DEFAULT, "bob"))
        .hasMessageContaining("nothing has been uploaded");
    Project project = server.upload(printing("first")).project();
    assertThatThrownBy(() -> server.tracker.submit(project, "g", RunOptions.DEFAULT, "bob"))
        .hasMessage("Project sales has no flow named 'g'.");
  }

  @ParameterizedTest
  @CsvSource({
    "1st, text, INVALID",
    "../up, text, INVALID",
    "'', text, INVALID",
    "fine, ' ', INVALID",
    "TAKEN, text, CONFLICT"
  })
  void aProjectNeedsAFreePlainNameAndADescription(
      String name, String description, RefusedException.Kind kind) {
    server.catalog.create("taken", "text", "ann");
    assertThatThrownBy(() -> server.catalog.create(name, description, "ann"))
        .isInstanceOfSatisfying(
            RefusedException.class, refusal -> assertThat(refusal.kind()).isEqualTo(kind));
  }

  private Action.Launch launchOfFirstJob() {
    long id = server.submit(RunOptions.DEFAULT.withConcurrency(RunOptions.Concurrency.IGNORE, 0));
    server.exchange();
    return server.worker.running().stream()
        .map(FakeProcess::launch)
        .filter(launch -> launch.attempt().run().id() == id)
        .findFirst()
        .orElseThrow();
  }

  @Test
  void anOverrideReplacesAJobsOwnKeysUntilTheNextUpload() throws IOException {
    Project project = server.upload(printing("first")).project();
    server.catalog.override(
        project,
        server.catalog.definition(project).flows().get("f"),
        0,
        Map.of("other", "1", "type", "noop"),
        "ann");
    Action.Launch overridden = launchOfFirstJob();
    assertThat(overridden.properties()).containsKey("other").doesNotContainKey("command");
    assertThat(overridden.type()).isEqualTo("command");
    server.upload(printing("second"));
    assertThat(launchOfFirstJob().properties()).containsKey("command").doesNotContainKey("other");
  }

  @Test
  void aJobGetsTheLatestValuesOfOnlyTheSecretsThatItUses() throws IOException {
    Project project =
        server
            .upload("nodes: [{name: a, type: command, config: {command: 'x ${secret.db}'}}]")
            .project();
    server.catalog.setSecret(project, "db", "old value", "ann");
    server.catalog.setSecret(project, "db2", "not needed", "ann");
    assertThat(launchOfFirstJob().secrets()).isEqualTo(Map.of("secret.db", "old value"));
    server.catalog.setSecret(project, "db", "new value", "ann");
    assertThat(launchOfFirstJob().secrets()).isEqualTo(Map.of("secret.db", "new value"));
  }

  @Test
  void aLockOutlastsUploadsAndStopsEveryWayOfStartingButNotALiveRun() throws IOException {
    Project project = server.upload(printing("first")).project();
    long id =
        server.submit(RunOptions.DEFAULT.withParameters(Map.of("flow.retry.statuses", "FAILED")));
    server.catalog.changeRules(project, rules -> rules.withLock("f", "Frozen."));
    server.upload(printing("second"));
    server.exchange();
    server.worker.running().get(0).exit(Outcome.failed(1, "It failed."));
    server.exchange();
    String locked = "Flow f of project sales is locked. Frozen.";
    assertThat(server.site.logs.runLog(id, 0, 9999).text())
        .contains("The run is not retried. " + locked);
    assertThatThrownBy(() -> server.submit(RunOptions.DEFAULT)).hasMessage(locked);
    assertThatThrownBy(() -> server.tracker.control(id, RunControl.RETRY, "bob"))
        .hasMessage(locked);
    assertThatThrownBy(
            () -> server.tracker.control(id, "a", JobControl.RERUN, RetryOptions.DEFAULT, "bob"))
        .hasMessage(locked);
  }
}

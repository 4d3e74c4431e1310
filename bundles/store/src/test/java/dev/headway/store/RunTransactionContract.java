package dev.headway.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.RefusedException;
import dev.headway.core.project.ProjectVersion;
import dev.headway.internal.log.LogKey;
import dev.headway.internal.store.RunChanges;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.store.StoredRun;
import dev.headway.store.run.RunTable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/**
 * What a database must do with runs beyond {@link RunStoreContract}: transactions, keys and purges.
 */
abstract class RunTransactionContract extends RunFixture {
  RunTransactionContract(DatabaseOpener opener) {
    super(opener);
  }

  @Test
  void aCommitThatFailsAtItsLastRowStoresNothingAndTheNextOneWorks() {
    RunRecord added = SampleRecords.newRun(8, project);
    RunChanges.RunLogText text = new RunChanges.RunLogText(7, 0, "twice");
    RunChanges changes =
        SampleRecords.changes(
            List.of(added),
            List.of(added, SampleRecords.failed(run)),
            List.of(SampleRecords.endedJob(run, 1)),
            List.of(SampleRecords.runningAttempt(run, 1, 0)),
            List.of(text, text),
            List.of(),
            List.of());
    assertThatThrownBy(() -> runs.commit(changes))
        .isInstanceOfSatisfying(
            RefusedException.class,
            refusal -> assertThat(refusal.kind()).isEqualTo(RefusedException.Kind.UNAVAILABLE));
    submit(9);
    assertThat(runs.unfinishedRuns()).containsExactly(7L, 9L);
    assertThat(runs.load(7, -1)).contains(new StoredRun(run, List.of(), List.of()));
    assertThat(logs.read(LogKey.ofRun(7), 0, 10)).isEmpty();
  }

  @Test
  void anAttemptOfAJobThatIsNotStoredIsRefused() {
    assertThatThrownBy(() -> save(run, List.of(), List.of(SampleRecords.runningAttempt(run, 1, 0))))
        .isInstanceOf(RefusedException.class);
  }

  @Test
  void aReadNeitherWaitsForAWriteNorSeesItEarly() {
    Optional<RunRecord> seenMeanwhile =
        database.write(
            session -> {
              RunTable.update(session, SampleRecords.failed(run));
              return runs.run(7);
            });
    assertThat(seenMeanwhile).contains(run);
    assertThat(runs.run(7)).contains(SampleRecords.failed(run));
  }

  @Test
  void aReadSeesOneSnapshotWhateverIsCommittedMeanwhile() {
    Optional<RunRecord> seenAfterwards =
        database.read(
            session -> {
              assertThat(RunTable.find(session, 7)).contains(run);
              save(SampleRecords.failed(run), List.of(), List.of());
              return RunTable.find(session, 7);
            });
    assertThat(seenAfterwards).contains(run);
  }

  @Test
  void offsetsMayPassTheRangeOfAnInt() {
    appendToRunLog(5_000_000_000L, "far away");
    assertThat(logs.read(LogKey.ofRun(7), 5_000_000_004L, 10)).asString(UTF_8).isEqualTo("away");
  }

  @Test
  void aPurgeWaitsForRunsErasesAllButSharedZipsAndFreesNoId() throws IOException {
    upload(project, "only here", DEFINITION);
    upload(create("other"), "zip", DEFINITION);
    List<ProjectVersion> versions = projects.versions(project.id());
    appendToRunLog(0, "text");
    projects.delete(project.id());
    assertThat(projects.purge(project.id())).isFalse();
    save(
        SampleRecords.failed(run),
        List.of(SampleRecords.endedJob(run, 1)),
        List.of(SampleRecords.runningAttempt(run, 1, 0)));
    assertThat(projects.purge(project.id())).isTrue();
    assertThat(projects.listDeleted()).isEmpty();
    assertThat(runs.run(7)).isEmpty();
    assertThat(logs.length(LogKey.ofRun(7))).isZero();
    assertThat(runs.lastRunId()).isEqualTo(7);
    assertThatThrownBy(() -> archives.open(versions.get(0).archiveHash()))
        .isInstanceOf(NoSuchFileException.class);
    archives.open(versions.get(1).archiveHash()).close();
  }
}

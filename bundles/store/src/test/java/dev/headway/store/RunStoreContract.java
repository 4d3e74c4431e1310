package dev.headway.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.RefusedException;
import dev.headway.core.project.Project;
import dev.headway.core.project.ProjectVersion;
import dev.headway.core.run.AttemptProperties;
import dev.headway.core.run.RunQuery;
import dev.headway.core.run.Status;
import dev.headway.core.store.AttemptRecord;
import dev.headway.core.store.JobRecord;
import dev.headway.core.store.LogKey;
import dev.headway.core.store.RunChanges;
import dev.headway.core.store.RunRecord;
import dev.headway.core.store.StoredRun;
import dev.headway.core.worker.AttemptId;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every database must do with runs and their logs. */
abstract class RunStoreContract extends StoreFixture {
  private Project project;
  private RunRecord run;

  RunStoreContract(Engine engine) {
    super(engine);
  }

  @BeforeEach
  void submitOneRun() throws IOException {
    project = upload(create("sales"), "zip", DEFINITION).orElseThrow();
    run = submit(7);
  }

  private RunRecord submit(long id) {
    RunRecord submitted = Samples.newRun(id, project);
    runs.commit(
        new RunChanges(
            List.of(submitted),
            List.of(submitted),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of()));
    return submitted;
  }

  private void save(RunRecord record, List<JobRecord> jobs, List<AttemptRecord> attempts) {
    runs.commit(
        new RunChanges(
            List.of(), List.of(record), jobs, attempts, List.of(), List.of(), List.of()));
  }

  private void append(LogKey log, long offset, String text) {
    runs.commit(
        new RunChanges(
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(new RunChanges.LogAppend(log, offset, text)),
            List.of(),
            List.of()));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 137, -1})
  void everyRecordComesBackAsItWasStoredAndAsItWasReplaced(int exitCode) throws IOException {
    JobRecord queued = Samples.queuedJob(run, 1, Samples.time(0));
    AttemptRecord running = Samples.runningAttempt(run, 1, 2);
    save(run, List.of(queued), List.of(running));
    assertThat(runs.load(7, -1)).contains(new StoredRun(run, List.of(queued), List.of(running)));

    StoredRun ended =
        new StoredRun(
            Samples.failed(run),
            List.of(Samples.endedJob(run, 1)),
            List.of(Samples.ended(running, exitCode)));
    save(ended.run(), ended.jobs(), ended.attempts());
    reopen();
    assertThat(runs.load(7, -1)).contains(ended);
    assertThat(runs.run(7)).contains(ended.run());
    assertThat(runs.currentAttempt(7, 1)).isEqualTo(2);
  }

  @Test
  void anAttemptsPropertiesComeBackEvenIfTheyAreSentTwice() throws IOException {
    Map<AttemptId, AttemptProperties> given =
        Map.of(Samples.runningAttempt(run, 1, 2).id(), Samples.properties());
    RunChanges changes =
        new RunChanges(
            List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(),
            given, List.of());
    runs.commit(changes);
    runs.commit(changes);
    reopen();

    assertThat(runs.properties(7, 1, 2)).contains(Samples.properties());
    assertThat(runs.properties(7, 1, 1)).isEmpty();
  }

  @Test
  void whatWasNeverStoredIsAbsent() {
    assertThat(runs.run(8)).isEmpty();
    assertThat(runs.load(8, -1)).isEmpty();
    assertThat(runs.currentAttempt(7, 1)).isZero();
    assertThat(runs.readLog(LogKey.ofRun(7), 0, 10)).isEmpty();
  }

  @Test
  void loadingSinceATimeGivesTheLaterJobsWithAllTheirAttempts() {
    JobRecord later = Samples.queuedJob(run, 2, 101);
    AttemptRecord first = Samples.runningAttempt(run, 2, 0);
    AttemptRecord second = Samples.runningAttempt(run, 2, 1);
    save(
        run,
        List.of(later, Samples.queuedJob(run, 1, 100)),
        List.of(second, first, Samples.runningAttempt(run, 1, 0)));
    RunRecord other = submit(8);
    save(
        other,
        List.of(Samples.queuedJob(other, 2, 101)),
        List.of(Samples.runningAttempt(other, 2, 5)));
    assertThat(runs.load(7, 100))
        .contains(new StoredRun(run, List.of(later), List.of(first, second)));
  }

  @Test
  void startUpFindsTheUnfinishedRunsTheLastIdAndAHigherEpoch() throws IOException {
    save(Samples.failed(submit(9)), List.of(), List.of());
    submit(3);
    long epoch = runs.nextEpoch(0);
    reopen();
    assertThat(runs.unfinishedRuns()).containsExactly(3L, 7L);
    assertThat(runs.lastRunId()).isEqualTo(9);
    assertThat(runs.nextEpoch(0)).isGreaterThan(epoch);
  }

  @Test
  void aCommitThatFailsAtItsLastRowStoresNothingAndTheNextOneWorks() {
    RunRecord added = Samples.newRun(8, project);
    RunChanges.LogAppend text = new RunChanges.LogAppend(LogKey.ofRun(7), 0, "twice");
    RunChanges changes =
        new RunChanges(
            List.of(added),
            List.of(added, Samples.failed(run)),
            List.of(Samples.endedJob(run, 1)),
            List.of(Samples.runningAttempt(run, 1, 0)),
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
    assertThat(runs.readLog(LogKey.ofRun(7), 0, 10)).isEmpty();
  }

  @Test
  void anAttemptOfAJobThatIsNotStoredIsRefused() {
    assertThatThrownBy(() -> save(run, List.of(), List.of(Samples.runningAttempt(run, 1, 0))))
        .isInstanceOf(RefusedException.class);
  }

  @Test
  void aReadNeitherWaitsForAWriteNorSeesItEarly() {
    Optional<RunRecord> seenMeanwhile =
        database.write(
            session -> {
              RunTable.update(session, Samples.failed(run));
              return runs.run(7);
            });
    assertThat(seenMeanwhile).contains(run);
    assertThat(runs.run(7)).contains(Samples.failed(run));
  }

  @Test
  void aReadSeesOneSnapshotWhateverIsCommittedMeanwhile() {
    Optional<RunRecord> seenAfterwards =
        database.read(
            session -> {
              assertThat(RunTable.find(session, 7)).contains(run);
              save(Samples.failed(run), List.of(), List.of());
              return RunTable.find(session, 7);
            });
    assertThat(seenAfterwards).contains(run);
  }

  @Test
  void aLogReadsTheSameAtEveryOffsetAndLength() {
    LogKey log = new LogKey(7, 1, 0, 0);
    ByteArrayOutputStream written = new ByteArrayOutputStream();
    for (String chunk : List.of("one\n", "\n", "地理\0é\n", "end\n")) {
      append(log, written.size(), chunk);
      written.writeBytes(chunk.getBytes(UTF_8));
    }
    for (LogKey other :
        List.of(
            new LogKey(8, 1, 0, 0),
            new LogKey(7, 2, 0, 0),
            new LogKey(7, 1, 1, 0),
            new LogKey(7, 1, 0, 1))) {
      append(other, 2, "another log");
    }
    byte[] all = written.toByteArray();
    for (int offset = 0; offset <= all.length + 1; offset++) {
      for (int length = 0; length <= all.length + 1; length++) {
        assertThat(runs.readLog(log, offset, length))
            .as("%d bytes at %d", length, offset)
            .isEqualTo(
                Arrays.copyOfRange(
                    all, Math.min(offset, all.length), Math.min(offset + length, all.length)));
      }
    }
    assertThat(runs.readLog(log, 1, Integer.MAX_VALUE)).hasSize(all.length - 1);
    assertThat(runs.readLog(log, Long.MAX_VALUE, 10)).isEmpty();
  }

  @Test
  void offsetsMayPassTheRangeOfAnInt() {
    append(LogKey.ofRun(7), 5_000_000_000L, "far away");
    assertThat(runs.readLog(LogKey.ofRun(7), 5_000_000_004L, 10)).asString(UTF_8).isEqualTo("away");
  }

  @Test
  void runsAreListedNewestFirstByWhateverIsAsked() {
    save(Samples.failed(submit(8)), List.of(), List.of());
    submit(9);
    RunQuery all = RunQuery.ofFlow(project.id(), "流");
    assertThat(runs.runs(all, 1, 5)).map(RunRecord::id).containsExactly(8L, 7L);
    assertThat(runs.count(all.withStatus(Status.PREPARING))).isEqualTo(2);
    assertThat(runs.runs(new RunQuery(null, null, Set.of(), "bob", 8), 0, 5)).containsExactly(run);
    RunQuery several = new RunQuery(null, null, Set.of(Status.values()), null, 99);
    assertThat(runs.runs(several, 0, 5)).isEqualTo(runs.runs(all, 0, 5));
    assertThat(runs.runs(several, 1, 1)).isEqualTo(runs.runs(all, 1, 1));
    assertThat(runs.count(new RunQuery(Set.of(), null, Set.of(), null, 99))).isZero();
    assertThat(runs.count(RunQuery.ofFlow(project.id(), "' OR ''='"))).isZero();
  }

  @Test
  void aPurgeWaitsForRunsErasesAllButSharedZipsAndFreesNoId() throws IOException {
    upload(project, "only here", DEFINITION);
    upload(create("other"), "zip", DEFINITION);
    List<ProjectVersion> versions = projects.versions(project.id());
    append(LogKey.ofRun(7), 0, "text");
    projects.delete(project.id());
    assertThat(projects.purge(project.id())).isFalse();
    save(
        Samples.failed(run),
        List.of(Samples.endedJob(run, 1)),
        List.of(Samples.runningAttempt(run, 1, 0)));
    assertThat(projects.purge(project.id())).isTrue();
    assertThat(projects.listDeleted()).isEmpty();
    assertThat(runs.run(7)).isEmpty();
    assertThat(runs.logLength(LogKey.ofRun(7))).isZero();
    assertThat(runs.lastRunId()).isEqualTo(7);
    assertThatThrownBy(() -> projects.openArchive(versions.get(0).archiveHash()))
        .isInstanceOf(NoSuchFileException.class);
    projects.openArchive(versions.get(1).archiveHash()).close();
  }
}

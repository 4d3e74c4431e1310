package dev.headway.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.core.worker.RunKey;
import dev.headway.core.worker.TaskId;
import dev.headway.internal.log.LogKey;
import dev.headway.internal.project.AttemptProperties;
import dev.headway.internal.run.RunQuery;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.store.JobRecord;
import dev.headway.internal.store.LogStore;
import dev.headway.internal.store.RunChanges;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.store.StoredRun;
import dev.headway.internal.store.TaskFacts;
import dev.headway.internal.worker.AttemptDetails;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.LogChunk;
import dev.headway.internal.worker.LogPosition;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What every store of runs and logs must do: both databases, and the in-memory one that other tests
 * rely on.
 */
abstract class RunStoreContract extends RunFixture {

  RunStoreContract(DatabaseOpener opener) {
    super(opener);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 137, -1})
  void everyRecordComesBackAsItWasStoredAndAsItWasReplaced(int exitCode) throws IOException {
    JobRecord queued = SampleRecords.queuedJob(run, 1, SampleRecords.time(0));
    AttemptRecord running = SampleRecords.runningAttempt(run, 1, 2);
    save(run, List.of(queued), List.of(running));
    assertThat(runs.load(7, -1)).contains(new StoredRun(run, List.of(queued), List.of(running)));

    StoredRun ended =
        new StoredRun(
            SampleRecords.failed(run),
            List.of(SampleRecords.endedJob(run, 1)),
            List.of(SampleRecords.ended(running, exitCode)));
    save(ended.run(), ended.jobs(), ended.attempts());
    reopen();
    assertThat(runs.load(7, -1)).contains(ended);
    assertThat(runs.run(7)).contains(ended.run());
    assertThat(runs.currentAttempt(7, 1)).isEqualTo(2);
  }

  @Test
  void anAttemptsPropertiesComeBackEvenIfTheyAreSentTwice() throws IOException {
    Map<AttemptId, AttemptProperties> given =
        Map.of(SampleRecords.runningAttempt(run, 1, 2).id(), SampleRecords.properties());
    RunChanges changes =
        new RunChanges(
            List.of(), List.of(), List.of(), List.of(), List.of(), Map.of(), Map.of(), List.of(),
            List.of(), List.of(), given, List.of());
    runs.commit(changes);
    runs.commit(changes);
    reopen();

    assertThat(runs.properties(7, 1, 2)).contains(SampleRecords.properties());
    assertThat(runs.properties(7, 1, 1)).isEmpty();
  }

  @Test
  void whatWasNeverStoredIsAbsent() {
    assertThat(runs.run(8)).isEmpty();
    assertThat(runs.load(8, -1)).isEmpty();
    assertThat(runs.currentAttempt(7, 1)).isZero();
    assertThat(logs.read(LogKey.ofRun(7), 0, 10)).isEmpty();
  }

  @Test
  void loadingSinceATimeGivesTheLaterJobsWithAllTheirAttempts() {
    JobRecord later = SampleRecords.queuedJob(run, 2, 101);
    AttemptRecord first = SampleRecords.runningAttempt(run, 2, 0);
    AttemptRecord second = SampleRecords.runningAttempt(run, 2, 1);
    save(
        run,
        List.of(later, SampleRecords.queuedJob(run, 1, 100)),
        List.of(second, first, SampleRecords.runningAttempt(run, 1, 0)));
    RunRecord other = submit(8);
    save(
        other,
        List.of(SampleRecords.queuedJob(other, 2, 101)),
        List.of(SampleRecords.runningAttempt(other, 2, 5)));
    assertThat(runs.load(7, 100))
        .contains(new StoredRun(run, List.of(later), List.of(first, second)));
  }

  @Test
  void startUpFindsTheUnfinishedRunsTheLastIdAndAHigherEpoch() throws IOException {
    save(SampleRecords.failed(submit(9)), List.of(), List.of());
    submit(3);
    long epoch = runs.nextEpoch(0);
    reopen();
    assertThat(runs.unfinishedRuns()).containsExactly(3L, 7L);
    assertThat(runs.lastRunId()).isEqualTo(9);
    assertThat(runs.nextEpoch(0)).isGreaterThan(epoch);
  }

  @Test
  void aLogReadsTheSameAtEveryOffsetAndLength() {
    AttemptId attempt = start(run, 1, 0);
    LogKey log = LogKey.of(attempt);
    ByteArrayOutputStream written = new ByteArrayOutputStream();
    for (String chunk : List.of("one\n", "\n", "地理\0é\n", "end\n")) {
      append(attempt, "w1", written.size(), chunk);
      written.writeBytes(chunk.getBytes(UTF_8));
    }
    AttemptId otherTask = new AttemptId(new TaskId(attempt.run(), 1, 1), 0);
    for (AttemptId other :
        List.of(
            start(submit(8), 1, 0), start(run, 2, 0), start(run, otherTask), start(run, 1, 1))) {
      append(other, "w1", 0, "an");
      assertThat(append(other, "w1", 2, "other log")).contains(new LogPosition(11, 11));
    }
    byte[] all = written.toByteArray();
    for (int offset = 0; offset <= all.length + 1; offset++) {
      for (int length = 0; length <= all.length + 1; length++) {
        assertThat(logs.read(log, offset, length))
            .as("%d bytes at %d", length, offset)
            .isEqualTo(
                Arrays.copyOfRange(
                    all, Math.min(offset, all.length), Math.min(offset + length, all.length)));
      }
    }
    assertThat(logs.read(log, 1, Integer.MAX_VALUE)).hasSize(all.length - 1);
    assertThat(logs.read(log, Long.MAX_VALUE, 10)).isEmpty();
  }

  @Test
  void runsAreListedNewestFirstByWhateverIsAsked() {
    save(SampleRecords.failed(submit(8)), List.of(), List.of());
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

  private AttemptId start(RunRecord of, int job, int number) {
    return start(of, new AttemptId(new TaskId(of.submission().key(), job, 0), number));
  }

  private AttemptId start(RunRecord of, AttemptId id) {
    save(
        of,
        List.of(SampleRecords.queuedJob(of, id.task().job(), 100)),
        List.of(attempt(id, Status.RUNNING)));
    return id;
  }

  private static AttemptRecord attempt(AttemptId id, Status status) {
    return new AttemptRecord(
        id,
        1,
        "w1",
        "boot",
        status,
        1,
        -1,
        null,
        LogPosition.START,
        AttemptDetails.NONE,
        TaskFacts.NONE);
  }

  private Optional<LogPosition> append(AttemptId attempt, String worker, long offset, String text) {
    long end = offset + text.getBytes(UTF_8).length;
    LogChunk chunk = new LogChunk(new LogPosition(offset, offset), new LogPosition(end, end), text);
    return Optional.ofNullable(
        logs.append(List.of(new LogStore.Output(attempt, worker, chunk))).get(attempt));
  }

  private String text(AttemptId attempt) {
    return new String(logs.read(LogKey.of(attempt), 0, 1000), UTF_8);
  }

  @Test
  void outputIsStoredOnlyWhereItsLogEndsAndTheEndSurvivesARestart() throws IOException {
    AttemptId attempt = start(run, 1, 0);
    LogPosition end = new LogPosition(4, 4);
    assertThat(append(attempt, "w1", 0, "one\n")).contains(end);
    assertThat(append(attempt, "w1", 0, "again\n")).contains(end);
    assertThat(append(attempt, "w1", 9, "gap\n")).contains(end);
    // The JobTracker's record is older than the log.
    save(run, List.of(), List.of(attempt(attempt, Status.RUNNING)));
    reopen();
    assertThat(text(attempt)).isEqualTo("one\n");
    assertThat(runs.load(7, -1).orElseThrow().attempts())
        .map(AttemptRecord::log)
        .containsExactly(end);
  }

  @Test
  void outputIsIgnoredFromAnotherWorkerForAnotherStoresRunAndAfterTheEnd() {
    AttemptId attempt = start(run, 1, 0);
    AttemptId namesake = new AttemptId(new TaskId(new RunKey(7, 1), 1, 0), 0);
    assertThat(append(attempt, "w2", 0, "other worker\n")).isEmpty();
    assertThat(append(namesake, "w1", 0, "other store\n")).isEmpty();
    save(run, List.of(), List.of(attempt(attempt, Status.FAILED)));
    assertThat(append(attempt, "w1", 0, "late\n")).isEmpty();
    assertThat(text(attempt)).isEmpty();
  }

  @Test
  void theLastLineOfALostAttemptFollowsOutputThatTheJobTrackerHasNotHeardOf() {
    AttemptId attempt = start(run, 1, 0);
    append(attempt, "w1", 0, "one\n");
    runs.commit(
        new RunChanges(
            List.of(),
            List.of(),
            List.of(),
            List.of(attempt(attempt, Status.FAILED)),
            List.of(),
            Map.of(),
            Map.of(attempt, "lost é\n"),
            List.of(),
            List.of(),
            List.of(),
            Map.of(),
            List.of()));
    assertThat(text(attempt)).isEqualTo("one\nlost é\n");
    assertThat(runs.load(7, -1).orElseThrow().attempts().get(0).log().length())
        .isEqualTo(logs.length(LogKey.of(attempt)));
  }

  @Test
  void aLastChunkReplacesTheOutputThatItsWorkerSentBeforeARestart() {
    AttemptId attempt = start(run, 1, 0);
    append(attempt, "w1", 0, "one\n");
    runs.commit(
        new RunChanges(
            List.of(),
            List.of(),
            List.of(),
            List.of(attempt(attempt, Status.SUCCEEDED)),
            List.of(),
            Map.of(attempt, new LogChunk(LogPosition.START, new LogPosition(8, 8), "one\ntwo\n")),
            Map.of(attempt, "three\n"),
            List.of(),
            List.of(),
            List.of(),
            Map.of(),
            List.of()));
    assertThat(text(attempt)).isEqualTo("one\ntwo\nthree\n");
  }
}

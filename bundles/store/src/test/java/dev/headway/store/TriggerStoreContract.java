package dev.headway.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.run.Occasion;
import dev.headway.core.run.Status;
import dev.headway.internal.notice.Notice;
import dev.headway.internal.project.Project;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.store.TriggerStore;
import dev.headway.internal.trigger.Tick;
import dev.headway.internal.trigger.Timing;
import dev.headway.store.trigger.SqlTriggerStore;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests the queries about ticks and about the runs of an interval, on either database. */
abstract class TriggerStoreContract extends StoreFixture {
  private TriggerStore triggers;
  private Project project;

  TriggerStoreContract(DatabaseOpener opener) {
    super(opener);
  }

  @BeforeEach
  void uploadProject() throws IOException {
    triggers = new SqlTriggerStore(database, outbox);
    project = upload(create("sales"), "zip", DEFINITION).orElseThrow();
  }

  private void succeed(long id, boolean hasFailedJob) {
    RunRecord run = SampleRecords.newRun(id, project);
    RunRecord ended =
        new RunRecord(
            run.submission(),
            new RunRecord.Progress(Status.SUCCEEDED, 1, 2, 3, null, null, -1, 0, -1, Set.of()));
    runs.commit(
        SampleRecords.changes(
            List.of(run),
            List.of(ended),
            hasFailedJob ? List.of(SampleRecords.endedJob(run, 1)) : List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of()));
  }

  @Test
  void oneQueryTellsWhatARunDisabledAndWhetherItSucceededPastAFailure() {
    succeed(8, true);
    succeed(7, false);
    Occasion occasion = SampleRecords.newRun(7, project).submission().occasion();
    long end = occasion.intervalEnd();

    assertThat(triggers.runs(project.id(), "流", end - 1, end, end))
        .containsExactly(
            new TriggerStore.TimedRun(
                7,
                Status.SUCCEEDED,
                occasion,
                1,
                2,
                List.of("inner:a"),
                SampleRecords.options().values(),
                false,
                false),
            new TriggerStore.TimedRun(
                8,
                Status.SUCCEEDED,
                occasion,
                1,
                2,
                List.of("inner:a"),
                SampleRecords.options().values(),
                false,
                true));
    assertThat(triggers.runsFrom(project.id(), "流", 0, 1))
        .map(TriggerStore.TimedRun::id)
        .containsExactly(7L);
    assertThat(triggers.runsFrom(project.id(), "流", 8, 5))
        .map(TriggerStore.TimedRun::id)
        .containsExactly(8L);
    assertThat(triggers.runs(project.id(), "流", end, end + 1, end)).isEmpty();
    assertThat(triggers.runs(project.id(), "流", 0, end - 1, end)).isEmpty();
    assertThat(triggers.runs(project.id(), "流", 0, end, occasion.intervalStart())).isEmpty();
    assertThat(triggers.outcomes(8))
        .containsExactly(new TriggerStore.NodeOutcome("inner:报表", Status.FAILED, true));
  }

  @Test
  void aPrematureRunCoversNoInterval() {
    succeed(7, false);
    RunRecord.Submission run = SampleRecords.newRun(7, project).submission();
    long submitted = run.key().submitTime();
    long end = run.occasion().intervalEnd();

    triggers.markPremature(submitted, end - 1);
    triggers.markPremature(submitted - 1, end);
    assertThat(triggers.runs(project.id(), "流", 0, end, end)).hasSize(1);

    triggers.markPremature(submitted - 1, end - 1);
    assertThat(triggers.runs(project.id(), "流", 0, end, end)).isEmpty();
  }

  @Test
  void aRunIsPrematureIfOnlyItsTickHasTheWrongClocksTime() {
    succeed(7, false);
    RunRecord.Submission run = SampleRecords.newRun(7, project).submission();
    long submitted = run.key().submitTime();
    long end = run.occasion().intervalEnd();
    long id =
        triggers
            .put(SampleRecords.schedule(project, "default", Timing.eachMidnight(ZoneOffset.UTC)))
            .id();
    Tick due =
        new Tick(id, submitted + 10, 0, false, Tick.State.WAITING, -1, "", submitted + 10, -1);
    triggers.put(List.of(due.started(7, submitted)));

    triggers.markPremature(submitted + 10, end - 1);
    assertThat(triggers.runs(project.id(), "流", 0, end, end)).hasSize(1);

    triggers.markPremature(submitted + 9, end - 1);
    assertThat(triggers.runs(project.id(), "流", 0, end, end)).isEmpty();
  }

  @Test
  void skippedTicksAreStoredWithTheirNoticesOrNotAtAll() {
    long id =
        triggers
            .put(SampleRecords.schedule(project, "default", Timing.eachMidnight(ZoneOffset.UTC)))
            .id();
    List<Tick> ticks =
        LongStream.rangeClosed(1, 4)
            .mapToObj(
                time ->
                    new Tick(
                        id,
                        time,
                        time - 1,
                        false,
                        time == 3 ? Tick.State.WAITING : Tick.State.SKIPPED,
                        -1,
                        "Why.",
                        9,
                        -1))
            .toList();
    List<Notice> notices =
        List.of(
            new Notice.JobEdited(
                project.id(), List.of("ann@example.org"), "sales", "f", "a", "ann"));
    triggers.put(ticks, notices);

    assertThatThrownBy(() -> triggers.put(ticks, notices))
        .hasMessageContaining("already been decided");
    assertThat(outbox.list(0, 9)).hasSize(1);
    assertThat(triggers.skippedTicks(id, 3)).map(Tick::time).containsExactly(4L, 2L);
    assertThat(triggers.skippedTicks(id, 9)).map(Tick::time).containsExactly(4L, 2L, 1L);
  }
}

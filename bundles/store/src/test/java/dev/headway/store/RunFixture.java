package dev.headway.store;

import dev.headway.internal.project.Project;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.store.JobRecord;
import dev.headway.internal.store.RunChanges;
import dev.headway.internal.store.RunRecord;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/** A store with one project and one run, whose id is 7. */
abstract class RunFixture extends StoreFixture {
  RunFixture(DatabaseOpener opener) {
    super(opener);
  }

  Project project;

  RunRecord run;

  @BeforeEach
  void submitOneRun() throws IOException {
    project = upload(create("sales"), "zip", DEFINITION).orElseThrow();
    run = submit(7);
  }

  RunRecord submit(long id) {
    RunRecord submitted = SampleRecords.newRun(id, project);
    runs.commit(
        SampleRecords.changes(
            List.of(submitted),
            List.of(submitted),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of()));
    return submitted;
  }

  void save(RunRecord record, List<JobRecord> jobs, List<AttemptRecord> attempts) {
    runs.commit(
        SampleRecords.changes(
            List.of(), List.of(record), jobs, attempts, List.of(), List.of(), List.of()));
  }

  void appendToRunLog(long offset, String text) {
    runs.commit(
        SampleRecords.changes(
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(new RunChanges.RunLogText(7, offset, text)),
            List.of(),
            List.of()));
  }
}

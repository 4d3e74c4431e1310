package dev.headway.store;

import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.Location;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import dev.headway.core.project.TriggerDefinition;
import dev.headway.core.run.Occasion;
import dev.headway.core.run.Status;
import dev.headway.core.worker.RunKey;
import dev.headway.core.worker.TaskId;
import dev.headway.internal.notice.Notice;
import dev.headway.internal.project.AttemptProperties;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ResolvedProperty;
import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.Lineage;
import dev.headway.internal.run.MailOptions;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.store.JobRecord;
import dev.headway.internal.store.RunChanges;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.store.TaskFacts;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Tick;
import dev.headway.internal.trigger.Timing;
import dev.headway.internal.worker.AttemptDetails;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.LogPosition;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Sample records in which every component is set to a distinct value. */
public final class SampleRecords {
  private SampleRecords() {}

  public static RunOptions options() {
    return new RunOptions(
        FailureAction.FINISH_ALL_POSSIBLE,
        true,
        RunOptions.Concurrency.IGNORE,
        0,
        List.of("inner:a"),
        Map.of("day", "<地理>"),
        Map.of("load", Map.of("retries", "2")),
        MailOptions.DEFAULT);
  }

  public static ProjectDefinition definition() {
    NodeDefinition job =
        new NodeDefinition(
            "报表",
            "command",
            List.of(),
            null,
            null,
            "daily",
            property("command", "echo \"é\"", 2),
            new Location("daily/a.job", 1));
    NodeDefinition embedded =
        new NodeDefinition(
            "inner",
            "flow",
            List.of(0),
            "all_done",
            "f:inner",
            "",
            Map.of(),
            Location.of("f.flow"));
    TriggerDefinition trigger =
        new TriggerDefinition(
            "0 0 2 ? * *",
            5,
            List.of(new TriggerDefinition.Dependency("feed", "kafka", Map.of("topic", "sales"))));
    return new ProjectDefinition(
        List.of(job, embedded),
        Map.of(
            "f",
            new FlowDefinition(
                "f",
                true,
                List.of(1),
                property("retries", "1", 3),
                property("day", "today", 4),
                trigger)),
        Map.of("daily", property("owner", "ann", 5)));
  }

  private static Map<String, Property> property(String key, String value, int line) {
    return Map.of(key, new Property(value, new Location("p", line)));
  }

  static Schedule schedule(Project project, String name, Timing timing) {
    return new Schedule(
        0,
        project.id(),
        "f",
        name,
        "ann",
        timing,
        RunOptions.DEFAULT,
        Schedule.Missed.ALL,
        List.of(),
        0,
        null,
        null,
        0);
  }

  /** Times are past the range of an int, as real ones are. */
  static long time(int offset) {
    return 1_700_000_000_000L + offset;
  }

  static RunRecord newRun(long id, Project project) {
    return new RunRecord(
        new RunRecord.Submission(
            new RunKey(id, time(0)),
            "uuid-" + id,
            project.id(),
            project.version(),
            project.version(),
            "流",
            "bob",
            options(),
            new Lineage(1, 2, 3, 4),
            new Occasion(Occasion.Source.BACKFILL, 6, time(10), time(11), time(12), "Asia/Tokyo")),
        new RunRecord.Progress(Status.PREPARING, -1, -1, time(0), null, null, -1, 0, -1, Set.of()));
  }

  static RunRecord failed(RunRecord run) {
    return new RunRecord(
        run.submission(),
        new RunRecord.Progress(
            Status.FAILED,
            time(1),
            time(2),
            time(3),
            "Job 报表 failed.",
            "w1",
            time(4),
            5_000_000_000L,
            8,
            Set.of("0:0", "kill:1:0")));
  }

  static JobRecord queuedJob(RunRecord run, int job, long updateTime) {
    return new JobRecord(
        run.id(),
        job,
        "inner:报表",
        Status.QUEUED,
        0,
        -1,
        -1,
        updateTime,
        -1,
        false,
        false,
        0,
        null,
        Map.of());
  }

  static JobRecord endedJob(RunRecord run, int job) {
    return new JobRecord(
        run.id(),
        job,
        "inner:报表",
        Status.FAILED,
        2,
        time(4),
        time(5),
        time(6),
        time(7),
        true,
        true,
        1,
        "It exited.",
        Map.of("rows", "7\n\"é\"\0"));
  }

  static AttemptRecord runningAttempt(RunRecord run, int job, int number) {
    return new AttemptRecord(
        new AttemptId(new TaskId(run.submission().key(), job, 0), number),
        run.submission().version(),
        "w1",
        "boot",
        Status.RUNNING,
        time(8),
        -1,
        null,
        new LogPosition(6_000_000_000L, 7_000_000_000L),
        AttemptDetails.NONE,
        TaskFacts.NONE);
  }

  static AttemptRecord ended(AttemptRecord attempt, int exitCode) {
    return new AttemptRecord(
        attempt.id(),
        attempt.version(),
        attempt.worker(),
        attempt.workerBoot(),
        Status.FAILED,
        attempt.startTime(),
        time(9),
        exitCode,
        attempt.log(),
        new AttemptDetails(
            "1.2.0",
            50,
            "http://rm/?a=é",
            Map.of("Map", Map.of("Bytes", 9_000_000_000L)),
            List.of("application_1_0001")),
        TaskFacts.NONE);
  }

  public static AttemptProperties properties() {
    return new AttemptProperties(
        List.of(new ResolvedProperty("day", "${when}\0", "报表", null, new Location("a.job", 3))),
        null);
  }

  static RunChanges changes(
      List<RunRecord> submissions,
      List<RunRecord> runs,
      List<JobRecord> jobs,
      List<AttemptRecord> attempts,
      List<RunChanges.RunLogText> runLogs,
      List<Notice> notices,
      List<Tick> ticks) {
    return new RunChanges(
        submissions,
        runs,
        jobs,
        attempts,
        runLogs,
        Map.of(),
        Map.of(),
        notices,
        ticks,
        List.of(),
        Map.of(),
        List.of());
  }
}

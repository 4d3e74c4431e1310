package dev.headway.cli.run;

import dev.headway.api.json.Json;
import dev.headway.api.run.PlanJson;
import dev.headway.api.run.TaskAttemptJson;
import dev.headway.api.run.TaskJson;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.report.TableCells;
import dev.headway.core.RefusedException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway tasks}. */
@Command(
    name = "tasks",
    header = "List the tasks of a MapReduce job or a fan-out, or show one.",
    footer = {"", "A task's log:", "  headway logs RUN JOB --task ID"})
public final class TasksCommand extends ClientCommand {
  @Parameters(index = "0", paramLabel = "RUN")
  long runId;

  @Parameters(index = "1", paramLabel = "JOB")
  String job = "";

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "ID",
      description = "Show the attempts of this task.")
  @Nullable Integer id;

  @Option(
      names = "--counters",
      description = "Show the counters of that task, or their sums for each plan.")
  boolean showsCounters;

  @Override
  protected int run() throws IOException, InterruptedException {
    String path = ApiClient.path("runs", runId, "jobs", job);
    if (id != null) {
      return showTask(path, id);
    }
    if (showsCounters) {
      client()
          .list(path + "/plans", PlanJson.class)
          .forEach(plan -> printCounters(plan.name(), plan, plan.counters()));
      return ExitCode.OK;
    }
    return printTable(
        client().list(path + "/tasks", TaskJson.class),
        List.of("ID", "STAGE", "INDEX", "STATUS", "DONE", "ATTEMPTS", "LABEL"),
        task ->
            TableCells.row(
                task.id(),
                task.stage(),
                task.index(),
                task.status(),
                task.attempts().stream()
                    .reduce((earlier, later) -> later)
                    .flatMap(TasksCommand::percent),
                task.attempts().size(),
                task.label()));
  }

  private int showTask(String path, int taskId) throws IOException, InterruptedException {
    TaskJson task =
        client()
            .list(path + "/tasks", TaskJson.class, Map.of("after", String.valueOf(taskId - 1)), 1)
            .stream()
            .filter(found -> found.id() == taskId)
            .findFirst()
            .orElseThrow(
                () ->
                    RefusedException.notFound(
                        "Job %s of run %d has no task %d.".formatted(job, runId, taskId)));
    if (showsCounters) {
      task.attempts()
          .forEach(
              attempt ->
                  printCounters(
                      "Attempt " + attempt.attempt(),
                      attempt.details(),
                      attempt.details().counters()));
      return ExitCode.OK;
    }
    return printTable(
        task,
        task.attempts(),
        List.of("ATTEMPT", "WORKER", "STATUS", "DONE", "REASON"),
        attempt ->
            TableCells.row(
                attempt.attempt(),
                attempt.worker(),
                attempt.status(),
                percent(attempt),
                attempt.reason()));
  }

  private static Optional<String> percent(TaskAttemptJson attempt) {
    return attempt.details().percent().map(percent -> percent + "%");
  }

  private void printCounters(String title, Record owner, Map<String, Map<String, Long>> counters) {
    if (json) {
      out().println(Json.write(owner));
      return;
    }
    out().println(title);
    counters.forEach(
        (group, values) -> {
          out().println("  " + group);
          values.forEach((name, value) -> out().println("    " + name + "=" + value));
        });
  }
}

package dev.headway.cli.client;

import com.google.gson.JsonObject;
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
final class TasksCommand extends ClientCommand {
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
  int run() throws IOException, InterruptedException {
    String path = Remote.path("runs", runId, "jobs", job);
    if (id == null) {
      return showsCounters
          ? printCounters(
              remote().list(path + "/plans").list("items").stream()
                  .map(plan -> Map.entry(plan.text("name"), plan.object()))
                  .toList())
          : printTable(
              remote().list(path + "/tasks"),
              List.of("ID", "STAGE", "INDEX", "STATUS", "DONE", "ATTEMPTS", "LABEL"),
              task ->
                  List.of(
                      task.text("id"),
                      task.text("stage"),
                      task.text("index"),
                      task.text("status"),
                      last(task).map(TasksCommand::percent).orElse(""),
                      String.valueOf(task.list("attempts").size()),
                      task.text("label")));
    }
    Json task =
        remote()
            .get(
                path
                    + "/tasks"
                    + Remote.query(Map.of("after", String.valueOf(id - 1), "limit", "1")))
            .list("items")
            .stream()
            .filter(found -> found.text("id").equals(id.toString()))
            .findFirst()
            .orElseThrow(
                () ->
                    RefusedException.notFound(
                        "Job %s of run %d has no task %d.".formatted(job, runId, id)));
    return showsCounters
        ? printCounters(
            task.list("attempts").stream()
                .map(
                    attempt ->
                        Map.entry(
                            "Attempt " + attempt.text("attempt"),
                            attempt.object().getAsJsonObject("details")))
                .toList())
        : printTable(
            task,
            task.list("attempts"),
            List.of("ATTEMPT", "WORKER", "STATUS", "DONE", "REASON"),
            attempt ->
                List.of(
                    attempt.text("attempt"),
                    attempt.text("worker"),
                    attempt.text("status"),
                    percent(attempt),
                    attempt.text("reason")));
  }

  private static Optional<Json> last(Json task) {
    return task.list("attempts").stream().reduce((earlier, later) -> later);
  }

  private static String percent(Json attempt) {
    return Optional.ofNullable(attempt.object().getAsJsonObject("details").get("percent"))
        .map(percent -> percent + "%")
        .orElse("");
  }

  private int printCounters(List<Map.Entry<String, JsonObject>> owners) {
    for (Map.Entry<String, JsonObject> owner : owners) {
      out().println(json ? owner.getValue() : owner.getKey());
      if (!json) {
        owner
            .getValue()
            .getAsJsonObject("counters")
            .asMap()
            .forEach(
                (group, counters) -> {
                  out().println("  " + group);
                  counters
                      .getAsJsonObject()
                      .asMap()
                      .forEach((name, value) -> out().println("    " + name + "=" + value));
                });
      }
    }
    return ExitCode.OK;
  }
}

package dev.headway.cli.client;

import dev.headway.core.RefusedException;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway logs}. */
@Command(
    name = "logs",
    header = "Print the log of a job, or of a run.",
    description = {"", "With --json, each piece of the log is one line of JSON.", ""})
final class LogsCommand extends ClientCommand {
  @Parameters(index = "0", paramLabel = "RUN")
  long runId;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "JOB",
      description = "Default: the run's own log, which says what became of each job")
  @Nullable String job;

  @Option(
      names = {"-f", "--follow"},
      description = "Go on printing until the job, or the run, has ended.")
  boolean follows;

  @Option(names = "--attempt", paramLabel = "N", description = "From 0. Default: the latest")
  String attempt = "";

  @Option(
      names = "--task",
      paramLabel = "ID",
      description = "That of one of the job's tasks, as 'headway tasks' lists them.")
  @Nullable Integer task;

  @Override
  int run() throws IOException, InterruptedException {
    if (task != null && (job == null || follows)) {
      throw RefusedException.invalid("--task needs the job's name, and does not go with --follow.");
    }
    String log =
        task != null && job != null
            ? Remote.path("runs", runId, "jobs", job, "tasks", task, "log")
            : job == null
                ? Remote.path("runs", runId, "log")
                : Remote.path("runs", runId, "jobs", job, "log");
    if (follows) {
      new Events(remote(), errors())
          .follow(
              log + "/stream" + Remote.query(Map.of("attempt", attempt)),
              (event, piece) -> !event.equals("log") || !show(piece));
    } else {
      Json piece = remote().get(log + Remote.query(Map.of("attempt", attempt)));
      while (!piece.text("text").isEmpty() && show(piece)) {
        piece =
            remote()
                .get(log + Remote.query(Map.of("attempt", attempt, "offset", piece.text("next"))));
      }
    }
    return ExitCode.OK;
  }

  /** False once nobody reads the output, as after {@code | head}. */
  private boolean show(Json piece) {
    out().print(json ? piece.object() + "\n" : piece.text("text"));
    return !out().checkError();
  }
}

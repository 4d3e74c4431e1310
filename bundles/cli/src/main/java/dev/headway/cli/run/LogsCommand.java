package dev.headway.cli.run;

import dev.headway.api.json.Json;
import dev.headway.api.run.LogJson;
import dev.headway.api.run.LogPiece;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.client.EventStreamReader;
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
public final class LogsCommand extends ClientCommand {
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
      description = "Print the log of one of the job's tasks. 'headway tasks' lists their ids.")
  @Nullable Integer task;

  @Override
  protected int run() throws IOException, InterruptedException {
    if (task != null && (job == null || follows)) {
      throw RefusedException.invalid("--task needs the job's name, and does not go with --follow.");
    }
    String log =
        task != null && job != null
            ? ApiClient.path("runs", runId, "jobs", job, "tasks", task, "log")
            : job == null
                ? ApiClient.path("runs", runId, "log")
                : ApiClient.path("runs", runId, "jobs", job, "log");
    ApiClient server = client();
    if (follows) {
      new EventStreamReader(server, errors())
          .follow(
              log + "/stream" + ApiClient.query(Map.of("attempt", attempt)),
              (event, data) -> {
                if (!event.equals("log")) {
                  return true;
                }
                LogPiece piece = server.readEvent(data, LogPiece.class);
                return !show(piece, piece.text());
              });
    } else {
      LogJson page = server.get(log + ApiClient.query(Map.of("attempt", attempt)), LogJson.class);
      while (!page.text().isEmpty() && show(page, page.text())) {
        page =
            server.get(
                log + ApiClient.query(Map.of("attempt", attempt, "offset", page.next())),
                LogJson.class);
      }
    }
    return ExitCode.OK;
  }

  /** Prints part of a log. Returns false once the output is closed, as after {@code | head}. */
  private boolean show(Record piece, String text) {
    out().print(json ? Json.write(piece) + "\n" : text);
    return !out().checkError();
  }
}

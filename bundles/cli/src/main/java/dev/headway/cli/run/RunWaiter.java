package dev.headway.cli.run;

import dev.headway.api.run.JobChange;
import dev.headway.api.run.RunChange;
import dev.headway.api.run.RunJson;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.client.EventStreamReader;
import dev.headway.core.run.Status;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine.ExitCode;

/** Follows a run to its end, and then the runs that its flow-level retry starts. */
record RunWaiter(ClientCommand command) {
  static final String HELP =
      "Wait for the run's end, and exit with 0 only if it succeeded. Ctrl-C ends the wait, not the run.";

  /** Waits for the run to end, and returns the exit code. */
  int await(long runId) throws IOException, InterruptedException {
    ApiClient server = command.client();
    command.out().flush();
    new EventStreamReader(server, command.errors())
        .follow(
            ApiClient.path("runs", runId, "events"),
            (event, data) -> {
              if (event.equals("job")) {
                show(server.readEvent(data, JobChange.class));
              }
              return event.equals("run")
                  && server.readEvent(data, RunChange.class).status().isFinal();
            });
    RunJson run = server.get(ApiClient.path("runs", runId), RunJson.class);
    if (!run.status().isFinal()) {
      // Somebody has retried the run in the meantime.
      return await(runId);
    }
    boolean hasSucceeded = run.status() == Status.SUCCEEDED;
    Optional<Long> retry = run.retriedAs().filter(any -> !hasSucceeded);
    if (!command.json || retry.isEmpty()) {
      command.print(run, new RunText(run).why());
    }
    return retry.isPresent() ? await(retry.get()) : hasSucceeded ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private void show(JobChange change) {
    if ((change.status().isFinal() || change.status() == Status.RUNNING) && !command.json) {
      command
          .out()
          .println(
              (change.job() + " - " + change.status() + ". " + change.reason().orElse("")).strip());
      command.out().flush();
    }
  }
}

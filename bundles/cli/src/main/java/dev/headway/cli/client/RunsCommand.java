package dev.headway.cli.client;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway runs}. */
@Command(name = "runs", header = "List runs, newest first.")
final class RunsCommand extends ClientCommand {
  @Parameters(index = "0", arity = "0..1", paramLabel = "PROJECT")
  String project = "";

  @Parameters(index = "1", arity = "0..1", paramLabel = "FLOW")
  String flow = "";

  @Option(names = "--status", paramLabel = "LIST", description = "Only these, as in failed,killed.")
  String status = "";

  @Option(
      names = "--user",
      paramLabel = "NAME",
      description = "Only those that this user submitted.")
  String user = "";

  @Option(
      names = {"-n", "--limit"},
      paramLabel = "N",
      description = "Default: 20")
  int limit = 20;

  @Override
  int run() throws IOException, InterruptedException {
    return printTable(
        remote()
            .list(
                "/runs",
                Map.of("project", project, "flow", flow, "status", status, "user", user),
                limit),
        List.of("RUN", "PROJECT", "FLOW", "STATUS", "FOR", "SUBMITTED", "BY", "TOOK"),
        run ->
            List.of(
                run.text("id"),
                run.text("project"),
                run.text("flow"),
                RunText.status(run),
                run.localTime("logicalTime"),
                run.localTime("submitTime"),
                run.text("submitUser"),
                RunText.took(run)));
  }
}

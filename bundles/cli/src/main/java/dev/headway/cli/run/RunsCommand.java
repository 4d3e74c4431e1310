package dev.headway.cli.run;

import dev.headway.api.run.RunJson;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.report.TableCells;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway runs}. */
@Command(name = "runs", header = "List runs, newest first.")
public final class RunsCommand extends ClientCommand {
  @Parameters(index = "0", arity = "0..1", paramLabel = "PROJECT")
  String project = "";

  @Parameters(index = "1", arity = "0..1", paramLabel = "FLOW")
  String flow = "";

  @Option(
      names = "--status",
      paramLabel = "LIST",
      description = "List only runs with these statuses, as in failed,killed.")
  String status = "";

  @Option(
      names = "--user",
      paramLabel = "NAME",
      description = "List only the runs that this user submitted.")
  String user = "";

  @Option(
      names = {"-n", "--limit"},
      paramLabel = "N",
      description = "Default: 20")
  int limit = 20;

  @Override
  protected int run() throws IOException, InterruptedException {
    return printTable(
        client()
            .list(
                "/runs",
                RunJson.class,
                Map.of("project", project, "flow", flow, "status", status, "user", user),
                limit),
        List.of("RUN", "PROJECT", "FLOW", "STATUS", "FOR", "SUBMITTED", "BY", "TOOK"),
        run ->
            TableCells.row(
                run.id(),
                run.project(),
                run.flow(),
                RunText.status(run),
                run.logicalTime(),
                run.submitTime(),
                run.submitUser(),
                RunText.took(run.startTime(), run.endTime())));
  }
}

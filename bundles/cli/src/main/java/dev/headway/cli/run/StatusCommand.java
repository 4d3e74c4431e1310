package dev.headway.cli.run;

import dev.headway.api.run.RunJson;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.report.TableCells;
import dev.headway.cli.report.TableLayout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code headway status}. */
@Command(name = "status", header = "Show a run and each of its jobs.")
public final class StatusCommand extends ClientCommand {
  @Parameters(paramLabel = "RUN")
  long runId;

  @Override
  protected int run() throws IOException, InterruptedException {
    RunText text = new RunText(client().get(ApiClient.path("runs", runId), RunJson.class));
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of("JOB", "STATUS", "ATTEMPT", "STARTED", "TOOK", "")));
    text.nodes()
        .forEach(
            node ->
                rows.add(
                    TableCells.row(
                        node.nestedId(),
                        node.status(),
                        node.attempt(),
                        node.startTime(),
                        RunText.took(node.startTime(), node.endTime()),
                        node.reason()
                            .or(() -> node.calledRun().map("It started run %s."::formatted)))));
    return print(
        text.run(),
        Stream.concat(Stream.of(text.headline(), ""), TableLayout.align("", rows).stream())
            .toList());
  }
}

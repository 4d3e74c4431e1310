package dev.headway.cli.project;

import dev.headway.api.project.FlowEntry;
import dev.headway.api.project.ProjectJson;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.report.TableCells;
import dev.headway.cli.report.TextFormat;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code headway projects}. */
@Command(name = "projects", header = "List the projects, or the flows of one.")
public final class ProjectsCommand extends ClientCommand {
  @Parameters(arity = "0..1", paramLabel = "PROJECT")
  @Nullable String project;

  @Override
  protected int run() throws IOException, InterruptedException {
    if (project != null) {
      return printTable(
          client().list(ApiClient.path("projects", project, "flows"), FlowEntry.class),
          List.of("FLOW", ""),
          flow ->
              TableCells.row(
                  flow.name(),
                  flow.lock()
                      .map(message -> "Locked. " + message)
                      .or(() -> flow.description().map(TextFormat::oneLine))));
    }
    return printTable(
        client().list("/projects", ProjectJson.class),
        List.of("PROJECT", "VERSION", "CHANGED", "BY", ""),
        item ->
            TableCells.row(
                item.name(),
                item.version(),
                item.modifiedTime(),
                item.modifiedBy(),
                item.isTrusted() ? "Trusted: its jobs are not confined." : ""));
  }
}

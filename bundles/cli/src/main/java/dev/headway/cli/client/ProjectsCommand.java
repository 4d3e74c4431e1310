package dev.headway.cli.client;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code headway projects}. */
@Command(name = "projects", header = "List the projects, or the flows of one.")
final class ProjectsCommand extends ClientCommand {
  @Parameters(arity = "0..1", paramLabel = "PROJECT")
  @Nullable String project;

  @Override
  int run() throws IOException, InterruptedException {
    if (project != null) {
      return printTable(
          remote().list(Remote.path("projects", project, "flows")),
          List.of("FLOW", ""),
          flow ->
              List.of(flow.text("name"), flow.has("lock") ? "Locked. " + flow.text("lock") : ""));
    }
    return printTable(
        remote().list("/projects"),
        List.of("PROJECT", "VERSION", "CHANGED", "BY", ""),
        item ->
            List.of(
                item.text("name"),
                item.text("version"),
                item.localTime("modifiedTime"),
                item.text("modifiedBy"),
                item.text("isTrusted").equals("true")
                    ? "Trusted: its jobs are not confined."
                    : ""));
  }
}

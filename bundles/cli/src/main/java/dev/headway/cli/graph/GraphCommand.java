package dev.headway.cli.graph;

import dev.headway.api.json.Json;
import dev.headway.cli.context.ContextCommand;
import dev.headway.cli.local.LocalFlow;
import dev.headway.cli.local.ProjectFlowOptions;
import dev.headway.cli.options.CommonOptions;
import dev.headway.internal.run.RunOptions;
import dev.headway.runtime.LocalCluster;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code headway graph}. */
@Command(
    name = "graph",
    header = "Draw a flow in the terminal, or as Mermaid or DOT.",
    footer = {"", "Example:", "  headway graph sales --format dot | dot -Tsvg > sales.svg"},
    sortOptions = false,
    sortSynopsis = false)
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class GraphCommand extends ContextCommand {

  private enum Format {
    TEXT,
    MERMAID,
    DOT
  }

  @Mixin ProjectFlowOptions project;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text, mermaid or dot. Default: text")
  String format = "text";

  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Format form = Json.readValue("--format", format, Format.class);
    try (LocalCluster cluster = new LocalCluster(context().framework(), common.home(), Map.of())) {
      LocalFlow local =
          LocalFlow.load(
              cluster,
              project.source,
              project.environment.name(),
              project.flow,
              RunOptions.DEFAULT,
              errors());
      List<String> lines =
          switch (form) {
            case TEXT -> TextGraph.of(local.flow(), local.order());
            case MERMAID -> MermaidGraph.of(local.order());
            case DOT -> DotGraph.of(local.flow().id(), local.order());
          };
      lines.forEach(out()::println);
    }
    return ExitCode.OK;
  }
}

package dev.headway.cli.local;

import dev.headway.cli.context.ContextCommand;
import dev.headway.cli.options.CommonOptions;
import dev.headway.internal.project.ProjectReader;
import dev.headway.runtime.Home;
import dev.headway.runtime.LocalCluster;
import dev.headway.runtime.OsgiFramework;
import java.io.IOException;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

/** {@code headway schema}. */
@Command(
    name = "schema",
    header = "Print a JSON Schema for .flow files, with which an editor completes and checks them.",
    description = {
      "",
      "It describes the job types that this home offers. Point an editor at it with a first line such as:",
      "  # yaml-language-server: $schema=flow.schema.json",
      ""
    },
    footer = {"", "Example:", "  headway schema > flow.schema.json"})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class SchemaCommand extends ContextCommand {

  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException, InterruptedException {
    out().print(schemaOf(context().framework(), common.home()));
    return ExitCode.OK;
  }

  public static String schemaOf(OsgiFramework framework, Home home)
      throws IOException, InterruptedException {
    try (LocalCluster cluster = new LocalCluster(framework, home, Map.of())) {
      return framework.service(ProjectReader.class).flowSchema(cluster.worker().jobTypes());
    }
  }
}

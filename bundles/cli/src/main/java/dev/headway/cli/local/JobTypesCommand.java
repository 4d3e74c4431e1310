package dev.headway.cli.local;

import dev.headway.cli.context.ContextCommand;
import dev.headway.cli.options.CommonOptions;
import dev.headway.runtime.LocalCluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code headway jobtypes}. */
@Command(
    name = "jobtypes",
    header = "List the job types, with their versions and properties.",
    description = {
      "",
      "Shows what a worker of this home offers: the built-in types, the bundles in DIR/jobtypes and the site's aliases. It also says why a file there was refused.",
      ""
    },
    footer = {"", "Example:", "  headway jobtypes hive"},
    sortOptions = false,
    sortSynopsis = false)
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class JobTypesCommand extends ContextCommand {

  @Parameters(paramLabel = "TYPE", description = "Show only these job types.")
  List<String> names = new ArrayList<>();

  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (LocalCluster cluster = new LocalCluster(context().framework(), common.home(), Map.of())) {
      new JobTypeList(cluster.worker()).lines(names).forEach(out()::println);
    }
    return ExitCode.OK;
  }
}

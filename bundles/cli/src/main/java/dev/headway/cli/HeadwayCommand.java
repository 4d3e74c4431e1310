package dev.headway.cli;

import dev.headway.cli.context.CliContext;
import dev.headway.cli.context.ContextCommand;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code headway} with no command. */
@Command(
    name = "headway",
    description = "A workflow scheduler for data engineers. It runs Azkaban projects unchanged.",
    synopsisSubcommandLabel = "COMMAND",
    commandListHeading = "%nCommands:%n",
    footer = "%nStart with: headway run examples/daily-sales")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class HeadwayCommand implements Callable<Integer>, ContextCommand.Root {
  private final CliContext context;

  @Spec CommandSpec spec;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  HeadwayCommand(CliContext context) {
    this.context = context;
  }

  @Override
  public CliContext context() {
    return context;
  }

  @Override
  public Integer call() {
    spec.commandLine().usage(spec.commandLine().getErr());
    return ExitCode.USAGE;
  }
}

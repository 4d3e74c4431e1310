package dev.headway.cli.local;

import dev.headway.cli.context.ContextCommand;
import dev.headway.cli.options.CommonOptions;
import dev.headway.cli.report.TextFormat;
import dev.headway.internal.project.ProjectReport;
import dev.headway.runtime.LocalCluster;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code headway validate}. */
@Command(
    name = "validate",
    header = "Report every error and warning in a project.",
    description = {
      "",
      "Runs the same checks as an upload, and runs nothing. A key that the flow gets as a parameter is not reported as undefined if -p gives it.",
      ""
    },
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:The project can be run. There may be warnings.",
      "2:It has errors or no flows; with --strict, also if it has warnings."
    },
    sortOptions = false,
    sortSynopsis = false)
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class ValidateCommand extends ContextCommand {

  @Mixin ProjectOptions project;

  @Option(names = "--strict", description = "Fail for a warning too.")
  boolean isStrict;

  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException, InterruptedException {
    ProjectReport report;
    try (LocalCluster cluster = new LocalCluster(context().framework(), common.home(), Map.of())) {
      report = cluster.upload(project.source, project.parameters.keySet()).report();
    }
    ValidationSummary summary = new ValidationSummary(report);
    PrintWriter out = out();
    report.findings().forEach(out::println);
    if (isStrict && summary.isRunnable() && !report.findings().isEmpty()) {
      out.println(
          "The project has %s, which --strict refuses."
              .formatted(TextFormat.count(report.findings().size(), "warning")));
      return ExitCode.USAGE;
    }
    out.println(summary.sentence());
    return summary.isRunnable() ? ExitCode.OK : ExitCode.USAGE;
  }
}

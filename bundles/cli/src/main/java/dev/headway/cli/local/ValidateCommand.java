package dev.headway.cli.local;

import dev.headway.cli.context.ContextCommand;
import dev.headway.cli.options.CommonOptions;
import dev.headway.cli.report.TextFormat;
import dev.headway.internal.project.AzkabanDifference;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.project.ProjectReport;
import dev.headway.runtime.LocalCluster;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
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

  @Option(
      names = "--from-azkaban",
      description = "Also list where the project will behave differently than in Azkaban.")
  boolean isFromAzkaban;

  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException, InterruptedException {
    ProjectReport report;
    List<AzkabanDifference> differences;
    try (LocalCluster cluster = new LocalCluster(context().framework(), common.home(), Map.of())) {
      Path archive = cluster.archiveOf(project.source);
      report = cluster.upload(archive, project.parameters.keySet()).report();
      differences =
          isFromAzkaban
              ? context()
                  .service(ProjectReader.class)
                  .compareWithAzkaban(archive, report.definition())
              : List.of();
    }
    ValidationSummary summary = new ValidationSummary(report);
    PrintWriter out = out();
    report.findings().forEach(out::println);
    differences.forEach(difference -> out.println(TextFormat.difference(difference)));
    if (isFromAzkaban) {
      out.println(
          summary.isRunnable()
              ? "Its files show %s from Azkaban."
                  .formatted(TextFormat.count(differences.size(), "difference"))
              : "The differences from Azkaban are listed once the project is valid.");
    }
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

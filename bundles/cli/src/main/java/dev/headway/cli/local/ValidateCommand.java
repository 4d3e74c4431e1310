package dev.headway.cli.local;

import dev.headway.api.json.Json;
import dev.headway.api.project.FindingJson;
import dev.headway.cli.context.ContextCommand;
import dev.headway.cli.options.CommonOptions;
import dev.headway.cli.options.KeyValueConsumer;
import dev.headway.cli.report.TextFormat;
import dev.headway.core.project.Finding;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.project.ProjectReport;
import dev.headway.runtime.LocalCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  @Option(
      names = {"-p", "--parameter"},
      paramLabel = "key=value",
      parameterConsumer = KeyValueConsumer.class,
      description = "A flow parameter that the runs will be given.")
  Map<String, String> parameters = new LinkedHashMap<>();

  @Option(names = "--strict", description = "Fail for a warning too.")
  boolean isStrict;

  @Option(
      names = "--from-azkaban",
      description = "Also list where the project will behave differently than in Azkaban.")
  boolean isFromAzkaban;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text, json, or github for annotations in GitHub Actions. Default: text")
  String format = "text";

  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException, InterruptedException {
    FindingFormat form = Json.readValue("--format", format, FindingFormat.class);
    ProjectReport report;
    List<String> differences = List.of();
    try (LocalCluster cluster = new LocalCluster(context().framework(), common.home(), Map.of())) {
      Path archive = cluster.archiveOf(project.source);
      report =
          cluster
              .upload(project.source, archive, parameters.keySet(), project.environment.name())
              .report();
      if (isFromAzkaban) {
        differences =
            context()
                .service(ProjectReader.class)
                .compareWithAzkaban(archive, report.definition())
                .stream()
                .map(TextFormat::difference)
                .toList();
      }
    }
    ValidationSummary summary = new ValidationSummary(report);
    boolean isRefusedAsStrict = isStrict && summary.isRunnable() && !report.findings().isEmpty();
    boolean isValid = summary.isRunnable() && !isRefusedAsStrict;
    String verdict =
        isRefusedAsStrict
            ? "The project has %s, which --strict refuses."
                .formatted(TextFormat.count(report.findings().size(), "warning"))
            : summary.sentence();
    if (form == FindingFormat.JSON) {
      out()
          .println(
              Json.write(
                  new FindingFormat.Report(
                      isValid,
                      verdict,
                      Optional.ofNullable(report.environment()),
                      report.definition().runnableFlows(),
                      report.findings().stream().map(FindingJson::of).toList(),
                      Optional.of(differences).filter(any -> isFromAzkaban))));
    } else {
      report
          .findings()
          .forEach(
              finding ->
                  out().println(form == FindingFormat.GITHUB ? annotation(finding) : finding));
      printDifferences(differences, summary);
      out().println(form == FindingFormat.GITHUB ? FindingFormat.escaped(verdict) : verdict);
    }
    return isValid ? ExitCode.OK : ExitCode.USAGE;
  }

  private String annotation(Finding finding) {
    return FindingFormat.asAnnotation(
        finding,
        Optional.of(project.source).filter(Files::isDirectory),
        Path.of(context().variable("GITHUB_WORKSPACE").orElse("")));
  }

  private void printDifferences(List<String> differences, ValidationSummary summary) {
    differences.forEach(out()::println);
    if (isFromAzkaban) {
      out()
          .println(
              summary.isRunnable()
                  ? "Its files show %s from Azkaban."
                      .formatted(TextFormat.count(differences.size(), "difference"))
                  : "The differences from Azkaban are listed once the project is valid.");
    }
  }
}

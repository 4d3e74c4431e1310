package dev.headway.cli.azkaban;

import dev.headway.api.json.Page;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.report.TextFormat;
import dev.headway.core.RefusedException;
import dev.headway.core.Times;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.trigger.Timetable;
import dev.headway.runtime.ServerUrls;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway import-azkaban}. */
@Command(
    name = "import-azkaban",
    header = "Copy projects and schedules from a live Azkaban.",
    description = {
      "",
      "Copies each project's latest zip, grants, proxy users, job overrides, locks, schedules and SLAs to the server that you are logged in to. Schedules arrive paused, so nothing runs twice. It can be repeated, and leaves alone a schedule that has been resumed. Asks for the password of Azkaban's user, or reads it from standard input.",
      ""
    },
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Everything is copied.",
      "1:Something was not copied, or will not run here. The report says what, and why."
    })
public final class ImportCommand extends ClientCommand {

  @Parameters(index = "0", paramLabel = "URL", description = "Azkaban's web server.")
  String url = "";

  @Parameters(
      index = "1..*",
      paramLabel = "PROJECT",
      description = "Import only these projects. Default: all")
  List<String> projects = new ArrayList<>();

  @Option(
      names = "--zone",
      required = true,
      paramLabel = "ZONE",
      description = "Azkaban's default.timezone.id, which its API does not report.")
  String zone = "";

  @Option(
      names = {"-u", "--user"},
      paramLabel = "NAME",
      description = "A user of Azkaban's who may read every project. Default: azkaban")
  String user = "azkaban";

  @Option(names = "--dry-run", description = "Report what would be copied, and change nothing.")
  boolean isDryRun;

  @Override
  protected int run() throws IOException, InterruptedException {
    ZoneId zoneId = Times.zone("--zone", zone);
    AzkabanClient source =
        new AzkabanClient(
            ServerUrls.checked(url),
            user,
            context().readSecret("Password of " + user + " at " + url));
    List<AzkabanJson> all = source.getAjax("/index", "fetchallprojects").list("projects");
    projects.stream()
        .filter(name -> all.stream().noneMatch(project -> project.text("projectName").equals(name)))
        .findFirst()
        .ifPresent(
            name -> {
              throw RefusedException.notFound("Azkaban has no project named '%s'.".formatted(name));
            });
    List<ProjectImport.ReportLine> report = new ArrayList<>();
    for (AzkabanJson project : all) {
      if (projects.isEmpty() || projects.contains(project.text("projectName"))) {
        new ProjectImport(
                source,
                client(),
                context().service(ProjectReader.class),
                context().service(Timetable.Reader.class),
                project,
                zoneId,
                isDryRun,
                line -> {
                  report.add(line);
                  if (!json) {
                    out()
                        .println(
                            line.project()
                                + (line.isProblem() ? ": PROBLEM: " : ": ")
                                + line.text());
                    out().flush();
                  }
                })
            .copy();
      }
    }
    long problems = report.stream().filter(ProjectImport.ReportLine::isProblem).count();
    print(
        new Page<>(report, Optional.empty()),
        (isDryRun ? "A dry run: nothing has changed. " : "")
            + "There "
            + (problems == 1 ? "is " : "are ")
            + TextFormat.count(problems, "problem")
            + ".");
    return problems == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
  }
}

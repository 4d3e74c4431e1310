package dev.headway.cli.client;

import com.google.gson.Gson;
import dev.headway.cli.host.Framework;
import dev.headway.cli.host.Urls;
import dev.headway.cli.report.Words;
import dev.headway.core.RefusedException;
import dev.headway.core.Times;
import dev.headway.core.project.ProjectReader;
import dev.headway.core.trigger.Timetable;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
      "1:Something is not, or will not run here. The report says what, and why."
    })
final class ImportCommand extends ClientCommand {
  private final Framework framework;

  @Parameters(index = "0", paramLabel = "URL", description = "Azkaban's web server.")
  String url = "";

  @Parameters(index = "1..*", paramLabel = "PROJECT", description = "Only these. Default: all")
  List<String> projects = new ArrayList<>();

  @Option(
      names = "--zone",
      required = true,
      paramLabel = "ZONE",
      description = "Azkaban's default.timezone.id, which its API does not tell.")
  String zone = "";

  @Option(
      names = {"-u", "--user"},
      paramLabel = "NAME",
      description = "A user of Azkaban's who may read every project. Default: azkaban")
  String user = "azkaban";

  @Option(names = "--dry-run", description = "Report what would be copied, and change nothing.")
  boolean isDryRun;

  ImportCommand(Framework framework) {
    this.framework = framework;
  }

  @Override
  int run() throws IOException, InterruptedException {
    ZoneId place = Times.zone("--zone", zone);
    Azkaban source =
        new Azkaban(Urls.checked(url), user, readSecret("Password of " + user + " at " + url));
    List<Json> all = source.ask("/index", "fetchallprojects").list("projects");
    projects.stream()
        .filter(name -> all.stream().noneMatch(project -> project.text("projectName").equals(name)))
        .findFirst()
        .ifPresent(
            name -> {
              throw RefusedException.notFound("Azkaban has no project named '%s'.".formatted(name));
            });
    List<ProjectImport.Line> report = new ArrayList<>();
    for (Json project : all) {
      if (projects.isEmpty() || projects.contains(project.text("projectName"))) {
        new ProjectImport(
                source,
                remote(),
                framework.service(ProjectReader.class),
                framework.service(Timetable.Reader.class),
                project,
                place,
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
    long problems = report.stream().filter(ProjectImport.Line::isProblem).count();
    print(
        Json.parse(new Gson().toJson(Map.of("items", report))),
        (isDryRun ? "A dry run: nothing has changed. " : "")
            + "There "
            + (problems == 1 ? "is " : "are ")
            + Words.count(problems, "problem")
            + ".");
    return problems == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
  }
}

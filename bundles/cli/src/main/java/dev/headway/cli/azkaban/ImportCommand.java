package dev.headway.cli.azkaban;

import dev.headway.api.json.Page;
import dev.headway.api.user.UserJson;
import dev.headway.cli.azkaban.installation.InstallationImport;
import dev.headway.cli.azkaban.project.ProjectImport;
import dev.headway.cli.azkaban.source.AzkabanClient;
import dev.headway.cli.azkaban.source.AzkabanProject;
import dev.headway.cli.azkaban.source.AzkabanTimes;
import dev.headway.cli.azkaban.source.CertificatePin;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.report.ImportReport;
import dev.headway.cli.report.TextFormat;
import dev.headway.core.RefusedException;
import dev.headway.core.Times;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.trigger.Timetable;
import dev.headway.runtime.ServerUrls;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway import-azkaban}. */
@Command(
    name = "import-azkaban",
    header = "Copy a site's configuration, projects and schedules from Azkaban.",
    description = {
      "",
      "With --installation, copies the settings, users, global properties and job types of an Azkaban installation into the home. Do this first, and then start the server.",
      "",
      "With a URL, copies each project's latest zip, grants, proxy users, overrides, locks, schedules and SLAs from a running Azkaban to the server that you are logged in to. Schedules arrive paused, so nothing runs twice. Asks for the password of Azkaban's user, or reads it from standard input.",
      "",
      "Both can be repeated. The report lists what was left out or changed, and where a project will behave differently.",
      ""
    },
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:There is no problem. There may be notes to read.",
      "1:Something was not copied, or will not run as it did. The report says what, and why."
    })
public final class ImportCommand extends ClientCommand {

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "URL",
      description = "Azkaban's web server.")
  @Nullable String url;

  @Parameters(
      index = "1..*",
      paramLabel = "PROJECT",
      description = "Import only these projects. Default: all")
  List<String> projects = new ArrayList<>();

  @Option(
      names = "--installation",
      paramLabel = "DIR",
      description =
          "A folder with Azkaban's conf/azkaban.properties. Repeat it for a separate web server and executor, with the web server first.")
  List<Path> installations = new ArrayList<>();

  @Option(
      names = {"-u", "--user"},
      paramLabel = "NAME",
      description = "A user of Azkaban's who may read every project. Default: azkaban")
  String user = "azkaban";

  @Option(
      names = "--pin",
      paramLabel = "SHA256",
      description = "Trust only the certificate with this fingerprint, whichever host it names.")
  @Nullable String pin;

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      description =
          "Azkaban's default.timezone.id. Needed only if its front page does not identify it.")
  @Nullable String zone;

  @Option(
      names = "--include-idle",
      description = "Also copy the schedules that did not run at their last due time.")
  boolean includesIdle;

  @Option(names = "--dry-run", description = "Report what would be copied, and change nothing.")
  boolean isDryRun;

  @Override
  protected int run() throws IOException, InterruptedException {
    if ((url == null) == installations.isEmpty()) {
      throw RefusedException.invalid(
          url == null
              ? "Give --installation DIR, or the URL of Azkaban's web server."
              : "Give --installation or a URL, not both. Import the installation first, start the server, and then import from the URL.");
    }
    List<ImportReport.Line> lines = new ArrayList<>();
    ImportReport report =
        new ImportReport(
            Optional.empty(),
            isDryRun,
            line -> {
              lines.add(line);
              if (!json) {
                out().println(line);
                out().flush();
              }
            });
    if (url == null) {
      new InstallationImport(context().framework(), common.home(), report).copy(installations);
    } else {
      copyProjects(ServerUrls.checked(url), report);
    }
    long problems = lines.stream().filter(ImportReport.Line::isProblem).count();
    print(
        new Page<>(lines, Optional.empty()),
        "%sThere %s %s, and %s to read."
            .formatted(
                isDryRun ? "A dry run: nothing has changed. " : "",
                problems == 1 ? "is" : "are",
                TextFormat.count(problems, "problem"),
                TextFormat.count(
                    lines.stream().filter(ImportReport.Line::isNote).count(), "note")));
    return problems == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private void copyProjects(String address, ImportReport report)
      throws IOException, InterruptedException {
    Optional<ZoneId> givenZone = Optional.ofNullable(zone).map(id -> Times.zone("--zone", id));
    Optional<CertificatePin> certificate = Optional.ofNullable(pin).map(CertificatePin::parse);
    if (certificate.isPresent() && !address.startsWith("https:")) {
      throw RefusedException.invalid("--pin needs a URL that starts with https://.");
    }
    UserJson importer = client().get("/me", UserJson.class);
    AzkabanClient source =
        new AzkabanClient(
            address,
            certificate,
            user,
            context().readSecret("Password of " + user + " at " + address));
    List<AzkabanProject> chosen = choose(AzkabanProject.list(source));
    ProjectImport projectImport =
        new ProjectImport(
            client(),
            importer,
            AzkabanTimes.read(source, givenZone, report),
            context().service(ProjectReader.class),
            context().service(Timetable.Reader.class),
            includesIdle);
    for (AzkabanProject project : chosen) {
      projectImport.copy(project, report.about(project.name()));
    }
    report.note(
        "Runs, logs, audit entries, earlier versions and the descriptions of projects are not copied.");
  }

  /** Project names are not case-sensitive in Azkaban. */
  private List<AzkabanProject> choose(List<AzkabanProject> all) {
    return projects.isEmpty()
        ? all
        : projects.stream()
            .map(
                name ->
                    all.stream()
                        .filter(project -> project.name().equalsIgnoreCase(name))
                        .findFirst()
                        .orElseThrow(
                            () ->
                                RefusedException.notFound(
                                    "Azkaban has no project named '%s'.".formatted(name))))
            .distinct()
            .toList();
  }
}

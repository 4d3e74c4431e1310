package dev.headway.cli.azkaban.installation;

import dev.headway.cli.report.ImportReport;
import dev.headway.core.RefusedException;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.settings.UserSettings;
import dev.headway.runtime.ErrorText;
import dev.headway.runtime.Home;
import dev.headway.runtime.LocalCluster;
import dev.headway.runtime.OsgiFramework;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Copies the settings, users, global properties and job types of Azkaban's installations into a
 * home.
 */
public record InstallationImport(OsgiFramework framework, Home home, ImportReport report) {

  /** Copies from the folders. Nothing is changed unless each of them is an installation. */
  public void copy(List<Path> folders) throws IOException, InterruptedException {
    ProjectReader reader = framework.service(ProjectReader.class);
    List<AzkabanInstallation> installations = new ArrayList<>();
    for (Path folder : folders) {
      installations.add(AzkabanInstallation.read(folder, reader));
    }
    Map<String, AzkabanSetting> chosen = new SettingsSelection(report).choose(installations);
    report.attempt("the settings", () -> new SettingsImport(home, reader, report).copy(chosen));
    if (!chosen.containsKey(UserSettings.USERS_FILE.key())) {
      report.note(
          "The settings name no users file, so no users are copied. A web server's installation has that file.");
    }
    List<Path> jobTypes =
        installations.stream()
            .map(AzkabanInstallation::jobTypes)
            .filter(Files::isDirectory)
            .distinct()
            .toList();
    installations.stream()
        .filter(AzkabanInstallation::lacksNamedJobTypes)
        .forEach(
            installation ->
                report.problem(
                    "Azkaban's settings name %s as the folder of job types, but it does not exist."
                        .formatted(installation.jobTypes())));
    if (jobTypes.isEmpty()) {
      report.note(
          "There is no folder of job types, so none are copied. An executor's installation has that folder.");
    }
    for (Path folder : jobTypes) {
      report.attempt(
          "the job types in " + folder,
          () -> new JobTypeImport(framework, home, report).copy(folder));
    }
    installations.stream()
        .flatMap(installation -> installation.otherPlugIns().stream())
        .forEach(
            plugIn ->
                report.note(
                    "The plug-in %s is not copied, because Headway cannot load Azkaban's plug-ins."
                        .formatted(plugIn)));
    if (!report.isDryRun()) {
      checkHome();
    }
  }

  /** Starts a JobTracker and a worker with the home's settings, as {@code headway run} does. */
  private void checkHome() throws InterruptedException {
    try (LocalCluster cluster = new LocalCluster(framework, home, Map.of())) {
      cluster.worker();
    } catch (IOException | RefusedException failure) {
      report.problem(
          "The server will not start until this is corrected in conf/headway.properties. "
              + ErrorText.describe(failure));
    }
  }
}

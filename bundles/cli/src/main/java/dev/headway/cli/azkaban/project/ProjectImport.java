package dev.headway.cli.azkaban.project;

import dev.headway.api.project.NewProject;
import dev.headway.api.project.ProjectJson;
import dev.headway.api.user.UserJson;
import dev.headway.cli.azkaban.schedule.ScheduleImport;
import dev.headway.cli.azkaban.source.AzkabanProject;
import dev.headway.cli.azkaban.source.AzkabanTimes;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.report.ImportReport;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.project.ProjectReport;
import dev.headway.internal.trigger.Timetable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Copies projects from a running Azkaban to a Headway server.
 *
 * @param importer the user who is logged in to Headway
 * @param includesIdle whether to copy a schedule that did not run at its last due time
 */
public record ProjectImport(
    ApiClient target,
    UserJson importer,
    AzkabanTimes times,
    ProjectReader reader,
    Timetable.Reader timetables,
    boolean includesIdle) {

  public void copy(AzkabanProject source, ImportReport report) throws InterruptedException {
    report.attempt(
        "the project",
        () -> {
          Path zip = Files.createTempFile("headway-import-", ".zip");
          try {
            copy(source, zip, report);
          } finally {
            Files.delete(zip);
          }
        });
  }

  private void copy(AzkabanProject source, Path zip, ImportReport report)
      throws IOException, InterruptedException {
    List<String> flows = source.flows();
    boolean exists =
        target.find(ApiClient.path("projects", source.name()), ProjectJson.class).isPresent();
    GrantImport grants = new GrantImport(source, target, importer, report);
    if (!exists) {
      if (!report.change(
          "the project",
          () ->
              target.send(
                  "POST", "/projects", new NewProject(source.name(), "Imported from Azkaban.")))) {
        return;
      }
      grants.removeCreator();
    }
    // The grants come first, so that the project's owners can mend a zip that is refused.
    grants.copy();
    if (flows.isEmpty()) {
      report.note("It has no flows in Azkaban, so it has no zip to copy.");
      return;
    }
    report.attempt(
        "the zip, or its overrides, schedules and locks",
        () -> {
          source.download(zip);
          ArchiveImport archive =
              new ArchiveImport(source.name(), target, reader, times.zone(), report);
          ProjectReport checked = archive.check(zip);
          if (archive.copy(zip, checked, exists)) {
            new OverrideImport(source, target, report).copy(checked.definition());
          }
          ScheduleImport schedules =
              new ScheduleImport(
                  source,
                  checked.definition(),
                  times,
                  target,
                  importer,
                  timetables,
                  includesIdle,
                  report);
          new FlowImport(source, target, schedules, report)
              .copy(checked.definition(), flows, exists);
        });
  }
}

package dev.headway.cli.azkaban.project;

import dev.headway.api.cluster.JobTypeJson;
import dev.headway.api.project.FindingJson;
import dev.headway.api.project.UploadJson;
import dev.headway.api.project.VersionJson;
import dev.headway.api.schedule.ScheduleJson;
import dev.headway.cli.azkaban.schedule.ScheduleImport;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.report.ImportReport;
import dev.headway.cli.report.TextFormat;
import dev.headway.core.RefusedException;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.project.Finding;
import dev.headway.internal.io.Hashes;
import dev.headway.internal.project.ProjectLimits;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.project.ProjectReport;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Validates a project's zip, lists where it will behave differently, and uploads it. */
record ArchiveImport(
    String project, ApiClient target, ProjectReader reader, ZoneId zone, ImportReport report) {
  /** Only the server knows its limits, so the upload checks them. */
  private static final ProjectLimits NO_LIMITS =
      new ProjectLimits(
          Long.MAX_VALUE, Long.MAX_VALUE, ProjectLimits.DEFAULT.maxCallbacks(), Integer.MAX_VALUE);

  /** Validates the zip locally, so that a dry run reports the same findings. */
  ProjectReport check(Path zip) throws IOException, InterruptedException {
    List<JobTypeDescription> types =
        target.list("/job-types", JobTypeJson.class).stream()
            .map(type -> new JobTypeDescription(type.name(), "", List.of()))
            .toList();
    ProjectReport found = reader.read(zip, types, Set.of(), NO_LIMITS);
    for (Finding finding : found.findings()) {
      report(
          finding.toString(),
          finding.isError() || finding.message().contains("not an installed job type"));
    }
    reader
        .compareWithAzkaban(zip, found.definition())
        .forEach(difference -> report.note(TextFormat.difference(difference)));
    if (found.hasErrors()) {
      throw RefusedException.invalid("It has errors.");
    }
    return found;
  }

  /**
   * Uploads the zip unless the project already has it. Returns whether it is now the project's
   * latest version.
   */
  boolean copy(Path zip, ProjectReport checked, boolean exists)
      throws IOException, InterruptedException {
    String hash = Hashes.of(zip, Hashes.SHA_256);
    List<VersionJson> versions =
        exists ? target.list(versionsPath(), VersionJson.class) : List.of();
    if (versions.stream().anyMatch(version -> version.sha256().equals(hash))) {
      boolean isLatest =
          Collections.max(versions, Comparator.comparing(VersionJson::version))
              .sha256()
              .equals(hash);
      if (!isLatest) {
        report.note(
            "A later version has replaced Azkaban's zip here, so Azkaban's overrides are not copied.");
      }
      return isLatest;
    }
    if (exists
        && target
            .list("/schedules", ScheduleJson.class, Map.of("project", project), Integer.MAX_VALUE)
            .stream()
            .anyMatch(ScheduleImport::wasResumed)) {
      report.problem(
          "Azkaban has a zip that is not here. Neither it nor its overrides are copied, because the project's schedules have been resumed. Upload it if it should replace this one.");
      return false;
    }
    return report.change(
        "the zip",
        () ->
            upload(
                zip,
                checked.findings().stream().map(Finding::message).collect(Collectors.toSet())));
  }

  private void upload(Path zip, Set<String> reported) throws IOException, InterruptedException {
    try {
      target
          .sendProject(
              versionsPath() + ApiClient.query(Map.of("importedFromZone", zone.getId())),
              zip,
              UploadJson.class)
          .findings()
          .stream()
          .filter(finding -> !reported.contains(finding.message()))
          .forEach(finding -> report(describe(finding), finding.file().equals("schedules")));
    } catch (ApiClient.InvalidProjectException refused) {
      refused
          .problem()
          .findings()
          .orElse(List.of())
          .forEach(finding -> report.problem(describe(finding)));
      throw RefusedException.invalid(refused.problem().error());
    }
  }

  private static String describe(FindingJson finding) {
    return finding.file() + ": " + finding.message();
  }

  private void report(String text, boolean isProblem) {
    if (isProblem) {
      report.problem(text);
    } else {
      report.note(text);
    }
  }

  private String versionsPath() {
    return ApiClient.path("projects", project, "versions");
  }
}

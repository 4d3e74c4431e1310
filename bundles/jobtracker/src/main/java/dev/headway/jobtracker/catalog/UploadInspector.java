package dev.headway.jobtracker.catalog;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.internal.project.EnvironmentChoice;
import dev.headway.internal.project.ProjectLimits;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.project.ProjectReport;
import dev.headway.internal.store.ArchiveStore;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import dev.headway.jobtracker.properties.SiteDefaultsCache;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Validates an uploaded zip against this site's job types, default properties and limits. */
final class UploadInspector {
  private final ProjectReader reader;
  private final JobSubmissionProtocol tracker;
  private final SiteDefaultsCache siteDefaults;
  private final ProjectLimits limits;
  private final ThinArchiveFetcher thinArchives;

  UploadInspector(
      Settings settings, ProjectReader reader, ArchiveStore archives, JobSubmissionProtocol tracker)
      throws IOException {
    this.reader = reader;
    this.tracker = tracker;
    this.siteDefaults = new SiteDefaultsCache(settings, reader);
    this.limits = ProjectLimits.of(settings);
    this.thinArchives = new ThinArchiveFetcher(settings, archives);
  }

  ProjectReport inspect(Path archive, Set<String> definedKeys, EnvironmentChoice environment) {
    ProjectReport report = read(archive, definedKeys, environment);
    return report.hasErrors()
        ? report
        : thinArchives
            .fetch(report.dependencies())
            .map(
                error ->
                    new ProjectReport(
                        ProjectDefinition.EMPTY,
                        Stream.concat(Stream.of(error), report.findings().stream()).toList(),
                        List.of(),
                        report.environment()))
            .orElse(report);
  }

  private ProjectReport read(Path archive, Set<String> definedKeys, EnvironmentChoice environment) {

    siteDefaults.refresh();
    Set<String> keys = new HashSet<>(siteDefaults.get().keys());
    keys.addAll(definedKeys);
    try {
      return reader.read(archive, tracker.jobTypes(), keys, limits, environment);
    } catch (IOException e) {
      throw RefusedException.unavailable("Headway cannot read the archive: " + e.getMessage(), e);
    }
  }
}

package dev.headway.api.project;

import dev.headway.api.json.Description;
import dev.headway.api.run.CommitJson;
import dev.headway.core.project.ProjectVersion;
import java.time.Instant;
import java.util.Optional;

/** An uploaded version of a project. */
public record VersionJson(
    int version,
    String sha256,
    String uploadedBy,
    Instant uploadTime,
    @Description(VersionJson.ENVIRONMENT) Optional<String> environment,
    Optional<CommitJson> commit) {

  public static final String ENVIRONMENT =
      "The environment of the project's headway.yaml that the version got.";

  public static VersionJson of(ProjectVersion version) {
    return new VersionJson(
        version.version(),
        version.archiveHash(),
        version.uploadedBy(),
        Instant.ofEpochMilli(version.uploadTime()),
        Optional.ofNullable(version.environment()),
        CommitJson.of(version));
  }
}

package dev.headway.api.run;

import dev.headway.api.json.Description;
import dev.headway.core.project.ProjectVersion;
import java.util.Optional;

/** The Git commit that a version was uploaded from, as the uploader has reported it. */
public record CommitJson(
    String id,
    @Description("Whether the working tree had no uncommitted changes and no untracked files.")
        boolean isClean) {

  public static Optional<CommitJson> of(ProjectVersion version) {
    return Optional.ofNullable(version.commit())
        .map(commit -> new CommitJson(commit.id(), commit.isClean()));
  }
}

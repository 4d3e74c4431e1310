package dev.headway.api.project;

import dev.headway.api.json.Description;
import dev.headway.internal.project.UploadChange;
import java.util.List;
import java.util.Optional;

/** What an upload would change. */
public record UploadPlan(
    @Description("The version that it would replace.") Optional<VersionJson> latest,
    @Description("The environment that the new version would get.") Optional<String> environment,
    List<UploadChange> flows,
    @Description("The name of an empty folder ends in a slash.") List<UploadChange> files,
    @Description("Each is named as flow/schedule.") List<UploadChange> schedules,
    @Description("The warnings about the project.") List<FindingJson> findings) {}

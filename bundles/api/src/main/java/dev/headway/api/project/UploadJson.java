package dev.headway.api.project;

import dev.headway.api.json.Description;
import java.util.List;
import java.util.Optional;

/** An upload that has been accepted. */
public record UploadJson(
    String project,
    int version,
    @Description("False if ifChanged made no version, so that 'version' is the latest as before.")
        boolean isNew,
    @Description(VersionJson.ENVIRONMENT) Optional<String> environment,
    List<String> flows,
    @Description("The warnings about the project.") List<FindingJson> findings) {}

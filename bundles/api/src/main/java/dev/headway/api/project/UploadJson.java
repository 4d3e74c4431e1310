package dev.headway.api.project;

import dev.headway.api.json.Description;
import java.util.List;

/** An upload that has been accepted. */
public record UploadJson(
    String project,
    int version,
    List<String> flows,
    @Description("The warnings about the project.") List<FindingJson> findings) {}

package dev.headway.api.project;

import dev.headway.api.json.Description;
import java.util.Map;

/** The properties that replace a job's own properties. */
public record JobOverride(
    @Description("All the job's own keys. A value that is sent back masked stays as it was.")
        Map<String, String> properties) {}

package dev.headway.api;

import dev.headway.api.json.Description;
import dev.headway.api.project.FindingJson;
import java.util.List;
import java.util.Optional;

/** The body of every reply to a request that was refused or failed. */
public record Problem(
    @Description("One or two sentences, for a person.") String error,
    @Description("Names a refusal that a request can get past: MISSING_FILES.")
        Optional<String> code,
    @Description("For an upload that was refused.") Optional<List<FindingJson>> findings) {}

package dev.headway.api;

import dev.headway.api.json.Description;
import dev.headway.api.project.FindingJson;
import java.util.List;
import java.util.Optional;

/** The body of every reply to a request that was refused or failed. */
public record Problem(
    @Description("One or two sentences that describe the error to a person.") String error,
    @Description(
            "Identifies a refusal that a changed request can avoid. The only code is MISSING_FILES.")
        Optional<String> code,
    @Description("The errors and warnings of an upload that was refused.")
        Optional<List<FindingJson>> findings) {}

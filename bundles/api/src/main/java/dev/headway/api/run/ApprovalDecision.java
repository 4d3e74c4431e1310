package dev.headway.api.run;

import dev.headway.api.json.Description;
import java.util.Optional;

/** The body of a request to approve or reject a job. */
public record ApprovalDecision(
    @Description("Why. It is kept in the job's reason and in the audit log.")
        Optional<String> comment) {}

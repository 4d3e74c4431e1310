package dev.headway.api.run;

import dev.headway.api.json.Description;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A job that waits for a person. */
public record ApprovalJson(
    long run,
    String project,
    String flow,
    @Description("Its nested id.") String job,
    Instant since,
    Optional<String> message,
    @Description("Who may decide besides those with EXECUTE.") List<String> approvers,
    @Description("Whether the caller may approve or reject it.") boolean mayDecide,
    @Description("Whether the caller may read its run.") boolean mayRead) {}

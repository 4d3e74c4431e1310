package dev.headway.api.run;

import dev.headway.api.json.UnsetValues;
import dev.headway.core.run.Status;
import dev.headway.internal.run.PlanView;
import java.time.Instant;
import java.util.Optional;

/** An attempt at one of a plan's tasks. */
public record TaskAttemptJson(
    int attempt,
    String worker,
    Status status,
    Optional<String> reason,
    Instant startTime,
    Optional<Instant> endTime,
    RunJson.Details details) {
  public static TaskAttemptJson of(PlanView.AttemptView attempt) {
    return new TaskAttemptJson(
        attempt.number(),
        attempt.worker(),
        attempt.status(),
        Optional.ofNullable(attempt.reason()),
        Instant.ofEpochMilli(attempt.startTime()),
        UnsetValues.time(attempt.endTime()),
        RunJson.Details.of(attempt.details()));
  }
}

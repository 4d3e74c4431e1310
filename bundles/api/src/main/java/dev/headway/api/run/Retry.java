package dev.headway.api.run;

import dev.headway.api.json.Description;
import dev.headway.internal.run.RetryOptions;
import java.util.Optional;

/** How to retry a run, or rerun a job. */
public record Retry(
    @Description("Whether the run, which must have ended, moves to the project's latest version.")
        Optional<Boolean> latest,
    @Description(Retry.MISSING_FILES) Optional<RetryOptions.MissingFiles> missingFiles) {
  static final String MISSING_FILES =
      "What to do if the files that earlier jobs made are gone with the run's directory: REFUSE, with 409 and the code MISSING_FILES; RERUN those jobs; or IGNORE that. Default: REFUSE.";

  public RetryOptions toOptions() {
    return new RetryOptions(
        latest.orElse(false), missingFiles.orElse(RetryOptions.DEFAULT.missingFiles()));
  }
}

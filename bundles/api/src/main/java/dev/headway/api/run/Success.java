package dev.headway.api.run;

import dev.headway.api.json.Description;
import dev.headway.internal.run.RetryOptions;
import java.util.Optional;

/** How to mark a job as succeeded. */
public record Success(
    @Description(Retry.MISSING_FILES) Optional<RetryOptions.MissingFiles> missingFiles) {}

package dev.headway.api.overview;

import dev.headway.api.json.Description;
import dev.headway.api.run.RunJson;

/** A flow with a recent run that did not succeed. */
public record FailedFlow(
    @Description("The last such run.") RunJson run,
    int count,
    @Description("Whether later runs have completed the interval of each of them.")
        boolean hasRecovered) {}

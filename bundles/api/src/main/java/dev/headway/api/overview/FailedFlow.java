package dev.headway.api.overview;

import dev.headway.api.json.Description;
import dev.headway.api.run.RunJson;

/** A flow with a recent run that did not succeed. */
public record FailedFlow(
    @Description("The latest run that did not succeed.") RunJson run,
    int count,
    @Description(
            "Whether later runs have completed the intervals of all the runs that did not succeed.")
        boolean hasRecovered) {}

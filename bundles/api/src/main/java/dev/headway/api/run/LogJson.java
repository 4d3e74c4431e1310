package dev.headway.api.run;

import dev.headway.api.json.Description;

/** A page of a log. */
public record LogJson(
    long offset,
    @Description("The offset to ask for next. Logs only grow.") long next,
    @Description("Of the whole log, so far.") long size,
    String text) {}

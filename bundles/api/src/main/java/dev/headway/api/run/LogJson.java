package dev.headway.api.run;

import dev.headway.api.json.Description;

/** A page of a log. */
public record LogJson(
    long offset,
    @Description("The offset to ask for next. Logs only grow.") long next,
    @Description("The current size of the whole log, in bytes.") long size,
    String text) {}

package dev.headway.api.run;

import java.util.List;

/** A run that has been accepted. */
public record Submission(long id, List<String> warnings) {}

package dev.headway.project.check;

import static dev.headway.project.text.Wording.quote;
import static java.util.Objects.requireNonNull;

import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import dev.headway.project.finding.Spelling;
import java.util.Map;

/**
 * Where to point, and what to say, when a job lacks a key that it needs.
 *
 * @param advice a sentence or two to end the message with
 */
public record MissingKey(Location location, String advice) {
  /** Points at the job's own key that looks like a slip for the missing one, if there is one. */
  public MissingKey orSlip(String key, Map<String, Property> own) {
    return new Spelling()
        .nearest(key, own.keySet())
        .map(
            slip ->
                new MissingKey(
                    requireNonNull(own.get(slip)).origin(),
                    "It has the key " + quote(slip) + ". Did you mean " + quote(key) + "?"))
        .orElse(this);
  }
}

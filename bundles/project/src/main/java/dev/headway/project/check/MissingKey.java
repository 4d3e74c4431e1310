package dev.headway.project.check;

import static dev.headway.project.text.Wording.quote;
import static java.util.Objects.requireNonNull;

import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import dev.headway.project.finding.Spelling;
import java.util.Map;

/**
 * The location and the advice for the finding that a job lacks a required key.
 *
 * @param advice a sentence or two to end the message with
 */
public record MissingKey(Location location, String advice) {
  /**
   * If one of the job's own keys looks like a misspelling of the missing key, points at that key
   * instead.
   */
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

package dev.headway.project.check;

import static dev.headway.project.text.MessageText.quote;
import static java.util.Objects.requireNonNull;

import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import dev.headway.project.finding.SpellingSuggester;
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
  public MissingKey orMisspelling(String key, Map<String, Property> own) {
    return new SpellingSuggester()
        .nearest(key, own.keySet())
        .map(
            misspelt ->
                new MissingKey(
                    requireNonNull(own.get(misspelt)).origin(),
                    "It has the key " + quote(misspelt) + ". Did you mean " + quote(key) + "?"))
        .orElse(this);
  }
}

package dev.headway.internal.project;

import org.osgi.annotation.versioning.ProviderType;

/** Reads the language of {@code condition}. */
@ProviderType
public interface ConditionParser {
  /**
   * Parses the text of a condition.
   *
   * @throws IllegalArgumentException saying what is wrong with the text
   */
  Condition parse(String text);
}

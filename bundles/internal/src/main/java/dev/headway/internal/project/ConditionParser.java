package dev.headway.internal.project;

import org.osgi.annotation.versioning.ProviderType;

/** Parses the language of the {@code condition} key. */
@ProviderType
public interface ConditionParser {
  /**
   * Parses the text of a condition.
   *
   * @throws IllegalArgumentException saying what is wrong with the text
   */
  Condition parse(String text);
}

package dev.headway.runners.sql;

import java.util.Arrays;
import java.util.List;

/** The differences between SQL dialects that decide where a statement ends. */
@SuppressWarnings("ImmutableEnumChecker") // The list is never changed.
public enum SqlDialect {
  HIVE(Feature.BACKSLASH_ESCAPES, Feature.HIVE_COMMANDS),
  SPARK(Feature.BACKSLASH_ESCAPES, Feature.HIVE_COMMANDS, Feature.NESTED_COMMENTS),
  POSTGRESQL(Feature.POSTGRESQL_STRINGS, Feature.NESTED_COMMENTS, Feature.ROUTINES),
  MYSQL(Feature.BACKSLASH_ESCAPES, Feature.MYSQL_SYNTAX, Feature.ROUTINES),
  SQLITE(Feature.BRACKETED_NAMES, Feature.ROUTINES),
  STANDARD(Feature.ROUTINES);

  enum Feature {
    BACKSLASH_ESCAPES,
    /** Commands that take paths, and an escaped semicolon. */
    HIVE_COMMANDS,
    NESTED_COMMENTS,
    /** Strings in dollar quotes, and strings with escapes after an E. */
    POSTGRESQL_STRINGS,
    /** Comments that start with #, comments that are executed, and the command DELIMITER. */
    MYSQL_SYNTAX,
    BRACKETED_NAMES,
    /** Triggers, functions and procedures with semicolons between BEGIN and END. */
    ROUTINES
  }

  private final List<Feature> features;

  SqlDialect(Feature... features) {
    this.features = Arrays.asList(features);
  }

  boolean has(Feature feature) {
    return features.contains(feature);
  }
}

package dev.headway.core.jobtype;

/**
 * The description of a job property that a job type reads.
 *
 * @param key the property's name
 * @param summary a short explanation for users
 * @param required whether an attempt fails if the property is missing or blank
 * @param verbatim whether the value is passed to the type exactly as written, without substitution
 */
public record PropertyDescription(String key, String summary, boolean required, boolean verbatim) {
  /** Describes a property that every job of the type must have. Its value is substituted. */
  public static PropertyDescription required(String key, String summary) {
    return new PropertyDescription(key, summary, true, false);
  }

  /** Describes a property that a job may omit. Its value is substituted. */
  public static PropertyDescription optional(String key, String summary) {
    return new PropertyDescription(key, summary, false, false);
  }
}

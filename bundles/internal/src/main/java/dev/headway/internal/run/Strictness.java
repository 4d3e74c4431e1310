package dev.headway.internal.run;

/** What becomes of a request with an option that would have no effect. */
public enum Strictness {
  /** It is refused. */
  STRICT,
  /**
   * It is refused only if the option is plainly a mistake, and otherwise gets a warning. Azkaban's
   * clients send one set of options to many flows.
   */
  LENIENT
}

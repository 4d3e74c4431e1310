package dev.headway.internal.run;

/** How a request is handled if it has an option that would have no effect. */
public enum Strictness {
  /** The request is refused. */
  STRICT,
  /**
   * The request is refused only if the option is clearly a mistake, and otherwise gets a warning.
   * This suits Azkaban's clients, which send one set of options to many flows.
   */
  LENIENT
}

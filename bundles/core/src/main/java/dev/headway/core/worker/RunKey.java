package dev.headway.core.worker;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Identifies a run to a worker. The submit time is included because ids can repeat after the store
 * has been replaced, while a worker may still have the files of the earlier run with that id.
 *
 * @param id the run's id
 * @param submitTime when the run was submitted, in epoch milliseconds
 */
public record RunKey(long id, long submitTime) {
  private static final Pattern TEXT = Pattern.compile("(\\d{1,18})-(\\d{1,18})");

  /** Parses the text that {@link #toString} returns. Returns empty for any other text. */
  public static Optional<RunKey> parse(String text) {
    Matcher parts = TEXT.matcher(text);
    return parts.matches()
        ? Optional.of(new RunKey(Long.parseLong(parts.group(1)), Long.parseLong(parts.group(2))))
        : Optional.empty();
  }

  /** Returns the id and the submit time, joined by a hyphen. */
  @Override
  public String toString() {
    return id + "-" + submitTime;
  }
}

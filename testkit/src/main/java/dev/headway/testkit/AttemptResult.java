package dev.headway.testkit;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How the commands of an attempt ended.
 *
 * @param exitCode that of the first command that failed, or 0
 * @param lines the standard output and standard error of the commands, in the order of writing
 * @param outputs what the commands wrote to {@code JOB_OUTPUT_PROP_FILE}. It is empty after a
 *     failure. A value that is not a JSON string is given as JSON, and null values are left out
 */
public record AttemptResult(int exitCode, List<String> lines, Map<String, String> outputs) {
  private static final String REASON_PREFIX = "\036headway ERROR ";

  /** Copies the lines and the outputs. */
  public AttemptResult {
    lines = List.copyOf(lines);
    outputs = Map.copyOf(outputs);
  }

  /**
   * Returns the last reason for a failure that a command stated, with a line that starts with the
   * character U+001E and {@code headway ERROR}. Unlike a worker, it does not guess from other
   * lines.
   */
  public Optional<String> statedReason() {
    return lines.stream()
        .filter(line -> line.contains(REASON_PREFIX))
        .map(line -> line.substring(line.indexOf(REASON_PREFIX) + REASON_PREFIX.length()))
        .reduce((earlier, later) -> later);
  }
}

package dev.headway.tasktracker.launch;

import dev.headway.tasktracker.os.OsAccount;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * As whom an attempt runs, what it may reach, and for how long.
 *
 * @param account empty for the worker's own
 * @param scope empty if it is not confined
 * @param deadline when {@code timeout} applies, by {@link System#nanoTime}
 */
public record Constraints(
    Optional<OsAccount> account, Optional<Scope> scope, OptionalLong deadline, Stop timeout) {
  /** The stop that is due, if one is. */
  public Optional<Stop> overdue() {
    return deadline.isPresent() && System.nanoTime() - deadline.getAsLong() >= 0
        ? Optional.of(timeout)
        : Optional.empty();
  }
}

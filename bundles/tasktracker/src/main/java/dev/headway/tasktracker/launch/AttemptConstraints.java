package dev.headway.tasktracker.launch;

import dev.headway.tasktracker.os.OsAccount;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The account, the confinement and the time limit of an attempt.
 *
 * @param account the account to run as, or empty for the worker's own
 * @param scope the attempt's confinement, or empty if it is not confined
 * @param deadline the value of {@link System#nanoTime} at which the attempt times out
 * @param timeout the stop request to apply at the deadline
 * @param container the attempt's container, or empty if it runs directly on the worker's machine
 */
public record AttemptConstraints(
    Optional<OsAccount> account,
    Optional<ConfinementScope> scope,
    OptionalLong deadline,
    StopRequest timeout,
    Optional<ContainerRequest> container) {
  /** Returns the timeout's stop request if the deadline has passed. */
  public Optional<StopRequest> stopIfOverdue() {
    return deadline.isPresent() && System.nanoTime() - deadline.getAsLong() >= 0
        ? Optional.of(timeout)
        : Optional.empty();
  }
}

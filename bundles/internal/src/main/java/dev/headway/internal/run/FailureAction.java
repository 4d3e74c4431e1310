package dev.headway.internal.run;

import java.util.Arrays;
import java.util.Optional;

/** What happens to the rest of a run when a job fails. */
public enum FailureAction {
  /** Running and queued jobs finish, with no more retries; nothing else starts. */
  FINISH_CURRENTLY_RUNNING("finishCurrent"),
  /** Everything is killed, and the run ends KILLED. */
  CANCEL_ALL("cancelImmediately"),
  /** Whatever does not depend on the failure still runs. */
  FINISH_ALL_POSSIBLE("finishPossible");

  /** The key in a flow's top-level {@code config} that sets its default. */
  public static final String CONFIG_KEY = "failure.action";

  private final String requestName;

  FailureAction(String requestName) {
    this.requestName = requestName;
  }

  /** The name that requests use. */
  public String requestName() {
    return requestName;
  }

  /** Finds an action by its constant's name or its request name, ignoring case. */
  public static Optional<FailureAction> named(String text) {
    String name = text.strip();
    return Arrays.stream(values())
        .filter(
            action ->
                action.name().equalsIgnoreCase(name) || action.requestName.equalsIgnoreCase(name))
        .findFirst();
  }
}

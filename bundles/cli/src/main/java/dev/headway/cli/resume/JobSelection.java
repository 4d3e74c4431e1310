package dev.headway.cli.resume;

import dev.headway.internal.project.FlowNode;
import java.util.List;

/**
 * Which of a flow's jobs a command asks for.
 *
 * @param job the nested id that {@code --only} or {@code --from} names, or the empty string
 */
public record JobSelection(Mode mode, String job) {

  /** The option that was given. */
  public enum Mode {
    ALL,
    RESUME,
    ONLY,
    FROM
  }

  public boolean usesSavedRun() {
    return mode != Mode.ALL;
  }

  public boolean namesAJob() {
    return mode == Mode.ONLY || mode == Mode.FROM;
  }

  boolean names(FlowNode node) {
    return namesAJob() && node.isWithin(List.of(job));
  }
}

package dev.headway.internal.worker;

import dev.headway.core.worker.RunKey;
import dev.headway.core.worker.TaskId;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Identifies one attempt at a task. An attempt starts at most once, whatever happens.
 *
 * @param number from 0
 */
public record AttemptId(TaskId task, int number) {
  private static final Pattern TEXT = Pattern.compile("([\\d-]+)_(\\d{1,9})_(\\d{1,9})_(\\d{1,9})");

  /** Reads what {@link #toString} wrote. */
  public static Optional<AttemptId> parse(String text) {
    Matcher parts = TEXT.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    return RunKey.parse(parts.group(1))
        .map(
            run ->
                new TaskId(run, Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(3))))
        .map(task -> new AttemptId(task, Integer.parseInt(parts.group(4))));
  }

  /** Parses the result of {@link #folder}, for an attempt in the same job as the given task. */
  public static Optional<AttemptId> ofFolder(TaskId sibling, String folder) {
    return parse(sibling.run() + "_" + sibling.job() + "_" + folder);
  }

  /** Returns a name for this attempt that is unique within its job. */
  public String folder() {
    return task.task() + "_" + number;
  }

  public RunKey run() {
    return task.run();
  }

  @Override
  public String toString() {
    return task.run() + "_" + task.job() + "_" + task.task() + "_" + number;
  }

  // Every heartbeat looks its attempts up, and the quick compiler does not inline the generated
  // methods.

  @Override
  public boolean equals(Object other) {
    return other instanceof AttemptId id && number == id.number && task.equals(id.task);
  }

  @Override
  public int hashCode() {
    return task.hashCode() * 31 + number;
  }
}

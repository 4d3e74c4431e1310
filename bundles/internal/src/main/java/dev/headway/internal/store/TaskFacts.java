package dev.headway.internal.store;

import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is stored of an attempt at a plan's task, beyond what every attempt has.
 *
 * @param reason why it is being stopped, or why it did not succeed
 * @param outputUrl where its files are served
 */
public record TaskFacts(
    Set<Mark> marks,
    @Nullable String reason,
    Map<String, String> outputs,
    long outputBytes,
    @Nullable String outputUrl) {
  public static final TaskFacts NONE = new TaskFacts(Set.of(), null, Map.of(), 0, null);

  /** What the JobTracker has decided about it. */
  public enum Mark {
    MAY_COMMIT,
    /** Its worker is to kill it. */
    STOPPED,
    /** Its end is not the task's fault. */
    EXCUSED,
    /** It succeeded, but the next stage could not read its files. */
    OUTPUT_LOST
  }

  public TaskFacts {
    marks = Set.copyOf(marks);
  }

  public boolean has(Mark mark) {
    return marks.contains(mark);
  }

  public TaskFacts with(Mark mark) {
    Set<Mark> more = EnumSet.of(mark);
    more.addAll(marks);
    return new TaskFacts(more, reason, outputs, outputBytes, outputUrl);
  }

  public TaskFacts because(@Nullable String why) {
    return new TaskFacts(marks, why, outputs, outputBytes, outputUrl);
  }

  public TaskFacts withOutputs(Map<String, String> values) {
    return new TaskFacts(marks, reason, values, outputBytes, outputUrl);
  }

  public TaskFacts withFiles(long bytes, @Nullable String url) {
    return new TaskFacts(marks, reason, outputs, bytes, url);
  }
}

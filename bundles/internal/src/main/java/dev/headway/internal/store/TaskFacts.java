package dev.headway.internal.store;

import com.google.gson.annotations.SerializedName;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The stored state that only an attempt at a plan's task has.
 *
 * @param reason why the attempt is being stopped, or why it did not succeed
 * @param outputUrl where its files are served
 */
public record TaskFacts(
    Set<Mark> marks,
    @Nullable String reason,
    Map<String, String> outputs,
    long outputBytes,
    @Nullable String outputUrl) {
  public static final TaskFacts NONE = new TaskFacts(Set.of(), null, Map.of(), 0, null);

  /** The JobTracker's decisions about the attempt. They are stored by name. */
  public enum Mark {
    MAY_COMMIT,
    /** The attempt's worker must kill it. */
    STOPPED,
    /**
     * The attempt ended for a reason that is not the task's fault, so it does not count as a
     * failure of the task.
     */
    @SerializedName("EXCUSED")
    FAILURE_IGNORED,
    /** The attempt succeeded, but the next stage could not read its files. */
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

  public TaskFacts withReason(@Nullable String newReason) {
    return new TaskFacts(marks, newReason, outputs, outputBytes, outputUrl);
  }

  public TaskFacts withOutputs(Map<String, String> values) {
    return new TaskFacts(marks, reason, values, outputBytes, outputUrl);
  }

  public TaskFacts withFiles(long bytes, @Nullable String url) {
    return new TaskFacts(marks, reason, outputs, bytes, url);
  }
}

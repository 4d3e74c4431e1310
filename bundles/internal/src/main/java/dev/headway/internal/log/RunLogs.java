package dev.headway.internal.log;

import java.util.OptionalInt;
import org.osgi.annotation.versioning.ProviderType;

/** Reads the logs of runs, jobs and tasks in pages, by byte offset. Callers check rights. */
@ProviderType
public interface RunLogs {
  /** Up to {@code length} bytes of the run's own log, which says what became of each job. */
  LogPage runLog(long runId, long offset, int length);

  /** Up to {@code length} bytes of a job's log; of its latest attempt if none is given. */
  LogPage jobLog(long runId, String nestedId, OptionalInt attempt, long offset, int length);

  /** The last lines of an attempt's log that fit in {@code length} bytes. */
  String jobLogTail(long runId, String nestedId, int attempt, int length);

  /**
   * Up to {@code length} bytes of the log of a plan's task; of its latest attempt if none is given.
   */
  LogPage taskLog(
      long runId, String nestedId, int task, OptionalInt attempt, long offset, int length);
}

package dev.headway.internal.store;

import dev.headway.internal.log.LogKey;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.LogChunk;
import dev.headway.internal.worker.LogPosition;
import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The logs of runs and attempts. A log only grows, so an offset into it never changes its meaning.
 *
 * <p>The output of jobs arrives through {@link #append}. The few lines that the JobTracker writes
 * itself arrive with {@link RunChanges}, in the transaction of the change that they describe.
 */
@ProviderType
public interface LogStore {
  /** Output that a worker has sent for one of its attempts. */
  record Output(AttemptId attempt, String worker, LogChunk chunk) {}

  /**
   * In one transaction, stores each chunk that starts exactly where its log ends, provided that the
   * attempt is still running on that worker. A repeated or late chunk is therefore ignored.
   *
   * @return where each log ends afterwards, for the attempts that are still running on that worker
   */
  Map<AttemptId, LogPosition> append(List<Output> outputs);

  /** Up to {@code length} bytes of a log; none if it has nothing at that offset. */
  byte[] read(LogKey log, long offset, int length);

  long length(LogKey log);

  /** Whether the run is still in the history, but retention has deleted its jobs' logs. */
  boolean isPurged(long runId);

  /** Whether the disk is so full that output should wait on the workers. */
  boolean isFull();
}

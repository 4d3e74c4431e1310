package org.apache.hadoop.mapred;

import dev.headway.mapreduce.task.TaskMailbox;
import java.io.IOException;
import java.io.InterruptedIOException;
import org.apache.hadoop.ipc.ProtocolSignature;
import org.apache.hadoop.mapreduce.checkpoint.TaskCheckpointID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs Hadoop's own map and reduce tasks, and implements the umbilical protocol through which they
 * report. It is in Hadoop's package because it needs members that are not public.
 */
public final class HeadwayTasks implements TaskUmbilicalProtocol {
  private static final Logger LOG = LoggerFactory.getLogger(HeadwayTasks.class);

  private final TaskMailbox mailbox;

  private HeadwayTasks(TaskMailbox mailbox) {
    this.mailbox = mailbox;
  }

  public static void run(Task task, JobConf settings, TaskMailbox mailbox)
      throws IOException, InterruptedException, ClassNotFoundException {
    HeadwayTasks umbilical = new HeadwayTasks(mailbox);
    task.setUser(settings.getUser());
    task.localizeConfiguration(settings);
    task.setConf(settings);
    try {
      task.run(settings, umbilical);
    } catch (Throwable failure) {
      try {
        task.taskCleanup(umbilical);
      } catch (IOException | RuntimeException second) {
        LOG.debug(
            "The failed task's files could not be cleaned up. They remain until the job ends.",
            second);
      }
      throw failure;
    }
  }

  public static TaskMailbox mailboxOf(TaskUmbilicalProtocol umbilical) {
    return ((HeadwayTasks) umbilical).mailbox;
  }

  /**
   * Forwards a task's progress. A null status means that the task has made no progress since its
   * last call.
   */
  @Override
  public AMFeedback statusUpdate(TaskAttemptID attempt, @Nullable TaskStatus status)
      throws IOException {
    if (status != null) {
      mailbox.report(status.getProgress(), status.getCounters(), status.getOutputSize());
    }
    AMFeedback feedback = new AMFeedback();
    feedback.setTaskFound(true);
    return feedback;
  }

  /**
   * Blocks until the attempt may commit, because Hadoop would sleep for a second after each answer
   * of false.
   */
  @Override
  public boolean canCommit(TaskAttemptID attempt) throws IOException {
    try {
      mailbox.awaitCommitPermission();
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  @Override
  public void reportDiagnosticInfo(TaskAttemptID attempt, String text) {
    LOG.warn(text);
  }

  @Override
  public void shuffleError(TaskAttemptID attempt, String text) {
    LOG.error(text);
  }

  @Override
  public void fsError(TaskAttemptID attempt, String text) {
    LOG.error(text);
  }

  @Override
  public void fatalError(TaskAttemptID attempt, String text, boolean failsJob) {
    LOG.error(text);
  }

  // This method and the next need no action, because the end of the attempt reports the same. The
  // remaining methods are for features that Headway implements differently or not at all.

  @Override
  public void commitPending(TaskAttemptID attempt, TaskStatus status) {}

  @Override
  public void done(TaskAttemptID attempt) {}

  @Override
  public void reportNextRecordRange(TaskAttemptID attempt, SortedRanges.Range range) {}

  @Override
  public void preempted(TaskAttemptID attempt, TaskStatus status) {}

  @Override
  public void setCheckpointID(TaskID task, TaskCheckpointID checkpoint) {}

  @Override
  public @Nullable TaskCheckpointID getCheckpointID(TaskID task) {
    return null;
  }

  @Override
  public JvmTask getTask(JvmContext context) {
    throw new UnsupportedOperationException();
  }

  @Override
  public MapTaskCompletionEventsUpdate getMapCompletionEvents(
      JobID job, int from, int max, TaskAttemptID attempt) {
    throw new UnsupportedOperationException();
  }

  @Override
  public long getProtocolVersion(String protocol, long version) {
    return versionID;
  }

  @Override
  public ProtocolSignature getProtocolSignature(String protocol, long version, int hash) {
    return new ProtocolSignature(versionID, null);
  }
}

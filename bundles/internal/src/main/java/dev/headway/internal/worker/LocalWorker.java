package dev.headway.internal.worker;

import java.io.IOException;
import java.net.URI;
import java.nio.channels.SeekableByteChannel;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The worker in this process, for its status page. */
@ProviderType
public interface LocalWorker {
  /**
   * The worker's status.
   *
   * @param heartbeat the last heartbeat that it sent
   * @param fault why the JobTracker does not answer, if it does not
   * @param lastLaunchTime -1 if it has launched nothing
   */
  record Report(
      Heartbeat heartbeat, @Nullable String fault, long lastLaunchTime, boolean isActive) {}

  Report report();

  /** An inactive worker takes no new work. A restart makes it active again. */
  void setActive(boolean isActive);

  /** Lets {@link #awaitEnd} return. */
  void end(String reason);

  /**
   * Waits until the process must stop, and returns the reason. Throws a refusal if the reason is a
   * failure.
   */
  String awaitEnd() throws InterruptedException;

  /** The path below which a process's port serves {@link #openOutput}. */
  String OUTPUTS = "/worker/v1/outputs/";

  /** Sets the URL at which other workers reach this process. */
  void listenAt(URI url);

  /**
   * Opens a file that a task has left for the next stage. If the secret is not that of the task's
   * plan, the file is reported as missing.
   */
  SeekableByteChannel openOutput(String path, String secret) throws IOException;

  /** The path below which a worker's port serves {@link #openAttemptFiles}. */
  String ATTEMPT_FILES = "/worker/v1/files/";

  /**
   * Opens a tar of the files that an attempt's Pod needs. With a wrong token, it is reported as
   * missing.
   */
  SeekableByteChannel openAttemptFiles(AttemptId attempt, String token) throws IOException;
}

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
   * How it stands.
   *
   * @param heartbeat the last that it sent
   * @param fault why the JobTracker does not answer
   * @param lastLaunchTime -1 if it has been given nothing
   */
  record Report(
      Heartbeat heartbeat, @Nullable String fault, long lastLaunchTime, boolean isActive) {}

  Report report();

  /** While it is not, it takes no work. A restart makes it active. */
  void setActive(boolean isActive);

  /** Lets {@link #awaitEnd} return. */
  void end(String reason);

  /** Returns why the process is to stop, or throws a refusal if that is a failure. */
  String awaitEnd() throws InterruptedException;

  /** The path below which a process's port serves {@link #openOutput}. */
  String OUTPUTS = "/worker/v1/outputs/";

  /** Tells it where other workers reach this process. */
  void listenAt(URI url);

  /**
   * A file that a task has left for the next stage. With another secret than its plan's, there is
   * no such file.
   */
  SeekableByteChannel openOutput(String path, String secret) throws IOException;
}

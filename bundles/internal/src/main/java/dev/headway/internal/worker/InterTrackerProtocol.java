package dev.headway.internal.worker;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The JobTracker's operations for workers.
 *
 * <p>A heartbeat carries the worker's whole state, and the reply carries the actions that would
 * make that state match the JobTracker's. An action is therefore repeated until a heartbeat shows
 * its effect, and any message may be lost, late or repeated.
 */
@ProviderType
public interface InterTrackerProtocol {
  /**
   * The service property that marks the JobTracker itself, as opposed to a client for a remote one.
   */
  String LOCAL = "headway.local=true";

  /** The maximum time for which the JobTracker holds a heartbeat before it replies. */
  Duration MAX_POLL = Duration.ofSeconds(3);

  /**
   * Sends a heartbeat. The reply comes as soon as there is an action for the worker, and only after
   * what the heartbeat reported is stored. A worker whose state changes sends a new heartbeat
   * without waiting, which supersedes this one.
   */
  CompletableFuture<HeartbeatReply> heartbeat(Heartbeat heartbeat);

  /**
   * Opens the zip that a launch names by its hash, or, by its SHA-1, a bundle or a jar that the zip
   * omits. A transient failure in opening or reading is a {@code RefusedException}.
   */
  InputStream openArchive(String archiveHash) throws IOException;

  /**
   * Stores the files of a plan, and returns the hash with which {@link #openArchive} opens them. A
   * transient failure is a {@code RefusedException}.
   */
  String storeParcel(Path zip) throws IOException;
}

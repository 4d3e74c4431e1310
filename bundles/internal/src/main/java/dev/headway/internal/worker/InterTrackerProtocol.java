package dev.headway.internal.worker;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.osgi.annotation.versioning.ProviderType;

/**
 * All that a worker may ask of the JobTracker.
 *
 * <p>A heartbeat carries the worker's whole state, and the reply carries whatever would bring that
 * state into line with the JobTracker's. So an action repeats until a heartbeat shows its effect,
 * and any message may be lost, late or repeated.
 */
@ProviderType
public interface InterTrackerProtocol {
  /** The service property of the JobTracker itself, as against a way to reach it. */
  String LOCAL = "headway.local=true";

  /** The longest that a heartbeat is held. */
  Duration LONGEST_POLL = Duration.ofSeconds(3);

  /**
   * Answered as soon as there is something to do, and only once what the heartbeat reported is
   * stored. A worker with news sends a new heartbeat without waiting, which supersedes this one.
   */
  CompletableFuture<HeartbeatReply> heartbeat(Heartbeat heartbeat);

  /**
   * The zip that a launch names by its hash; or, by its SHA-1, a jar that the zip leaves out, or a
   * bundle. A fault that may pass, in opening or in reading, is a {@code RefusedException}.
   */
  InputStream openArchive(String archiveHash) throws IOException;

  /**
   * Stores the files of a plan, and returns the hash that opens them. A fault that may pass is a
   * {@code RefusedException}.
   */
  String storeParcel(Path zip) throws IOException;
}

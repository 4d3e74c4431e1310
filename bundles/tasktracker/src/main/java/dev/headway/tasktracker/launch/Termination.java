package dev.headway.tasktracker.launch;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How an attempt's processes ended. */
public sealed interface Termination {
  /**
   * The last command exited by itself.
   *
   * @param killedLeftovers a description of the background processes that it left running and that
   *     were then killed
   * @param isSynced whether the attempt's files are known to be on disk, or have already been
   *     recorded as not synced
   */
  record Exited(int code, Optional<String> killedLeftovers, boolean isSynced)
      implements Termination {}

  /**
   * The processes were killed, or never started.
   *
   * @param survivors a description of the processes that could not be confirmed dead, if there are
   *     any
   */
  record Stopped(StopRequest stop, Optional<String> survivors) implements Termination {}

  /** The attempt failed for a reason that its launcher knows, such as a limit on memory. */
  record Failed(@Nullable Integer code, String reason) implements Termination {}

  /** The attempt was claimed, but its supervisor is gone and recorded no exit code. */
  record Lost() implements Termination {}
}

package dev.headway.tasktracker.launch;

import java.util.Optional;

/** How an attempt's processes came to an end. */
public sealed interface Ending {
  /**
   * The last command exited by itself.
   *
   * @param interrupted names the processes that it left running, which have been stopped
   * @param isSynced whether what it wrote is known to be on the disk, or has been noted as not yet
   *     there
   */
  record Exited(int code, Optional<String> interrupted, boolean isSynced) implements Ending {}

  /**
   * They were stopped, or never started.
   *
   * @param survivors names the processes that could not be confirmed dead, if there are any
   */
  record Stopped(Stop stop, Optional<String> survivors) implements Ending {}

  /** There is a claim, but no supervisor and no exit code. */
  record Lost() implements Ending {}
}

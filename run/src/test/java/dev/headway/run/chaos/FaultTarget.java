package dev.headway.run.chaos;

import java.util.List;

/** A process into which faults are injected. */
interface FaultTarget {
  /** Ends a fault. Returns false if it must be called again. */
  interface Recovery {
    boolean apply() throws Exception;
  }

  List<Fault> faults();

  Recovery inflict(Fault fault) throws Exception;

  /** Starts it, if it is not running. */
  void ensureRunning() throws Exception;
}

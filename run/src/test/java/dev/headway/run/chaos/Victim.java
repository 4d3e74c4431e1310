package dev.headway.run.chaos;

import java.util.List;

/** A process into which faults are injected. */
interface Victim {
  /** Ends a fault. Returns false if it must be called again. */
  interface Cure {
    boolean apply() throws Exception;
  }

  List<Fault> faults();

  Cure inflict(Fault fault) throws Exception;

  /** Starts it, if it is not running. */
  void revive() throws Exception;
}

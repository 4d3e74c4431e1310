package dev.headway.run.chaos;

import java.util.List;

/** A process that faults happen to. */
interface Victim {
  /** Ends a fault. False if it must be asked again. */
  interface Cure {
    boolean apply() throws Exception;
  }

  List<Fault> faults();

  Cure inflict(Fault fault) throws Exception;

  /** Starts it, if it is not running. */
  void revive() throws Exception;
}

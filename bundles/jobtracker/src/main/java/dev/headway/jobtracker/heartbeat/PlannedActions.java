package dev.headway.jobtracker.heartbeat;

import dev.headway.core.worker.RunKey;
import dev.headway.internal.worker.Action;
import dev.headway.jobtracker.fault.RunFault;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The actions of one reply. Those that need the store or much work are only noted on the
 * JobTracker's thread, and are built when the reply is sent.
 */
final class PlannedActions {
  private final List<Consumer<List<Action>>> parts = new ArrayList<>();

  void add(Action action) {
    parts.add(actions -> actions.add(action));
  }

  /** The supplier runs on another thread, so it must not touch the JobTracker's state. */
  void addLater(RunKey run, Supplier<List<Action>> supplier) {
    parts.add(actions -> RunFault.guard(run.id(), () -> actions.addAll(supplier.get())));
  }

  boolean isEmpty() {
    return parts.isEmpty();
  }

  List<Action> build() {
    List<Action> actions = new ArrayList<>();
    parts.forEach(part -> part.accept(actions));
    return actions;
  }
}

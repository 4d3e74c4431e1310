package dev.headway.project.check;

import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import dev.headway.internal.connection.ConnectionParts;
import dev.headway.internal.project.Secret;
import dev.headway.project.keys.GeneratedKeys;
import dev.headway.project.keys.LayeredProperties;
import dev.headway.project.limit.StepBudget;
import dev.headway.project.substitution.PropertyReferences;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** Follows {@code ${name}} from key to key, to find those that are undefined or circular. */
final class ReferenceWalk {
  /** A reason why a value cannot be resolved. */
  sealed interface Fault {
    /** The value of the key uses a name that nothing sets. */
    record Undefined(String key, Location origin, String name) implements Fault {}

    /** Each key uses the next, and the last uses the first. */
    record Circular(List<String> keys) implements Fault {}
  }

  private record Step(String key, Location origin, Iterator<String> names) {}

  private final LayeredProperties keys;
  private final Set<String> ownKeys;
  private final Set<String> verbatimKeys;
  private final Set<String> suppliedKeys;
  private final StepBudget budget;
  private final Set<String> entered = new HashSet<>();
  private final Set<String> onPath = new HashSet<>();
  private final List<Step> path = new ArrayList<>();

  /** The supplied keys are those that get a value from outside the project. */
  ReferenceWalk(
      LayeredProperties keys,
      Set<String> ownKeys,
      Set<String> verbatimKeys,
      Set<String> suppliedKeys,
      StepBudget budget) {
    this.keys = keys;
    this.ownKeys = ownKeys;
    this.verbatimKeys = verbatimKeys;
    this.suppliedKeys = suppliedKeys;
    this.budget = budget;
  }

  /**
   * Returns the faults that are reachable from the key, without those that an earlier call
   * returned.
   */
  List<Fault> from(String start) {
    List<Fault> faults = new ArrayList<>();
    enter(start);
    while (!path.isEmpty() && !budget.isExhausted()) {
      Step step = path.get(path.size() - 1);
      if (!step.names().hasNext()) {
        onPath.remove(path.remove(path.size() - 1).key());
        continue;
      }
      String name = step.names().next();
      budget.spend(1);
      if (name.equals(GeneratedKeys.WORKING_DIRECTORY) && name.equals(step.key())) {
        // In its own value, this key refers to the default working directory.
        continue;
      }
      if (name.equals(step.key()) && suppliedKeys.contains(name) && !ownKeys.contains(name)) {
        // A supplied value replaces an inherited one, so this is not a cycle.
        continue;
      }
      if (onPath.contains(name)) {
        budget.spend(path.size());
        faults.add(
            new Fault.Circular(
                path.stream().map(Step::key).dropWhile(key -> !key.equals(name)).toList()));
      } else if (keys.get(name) != null) {
        enter(name);
      } else if (!suppliedKeys.contains(name)
          && !GeneratedKeys.ALL.contains(name)
          // Secrets and connections differ from server to server.
          && !name.startsWith(Secret.PREFIX)
          && !ConnectionParts.KEY.matcher(name).matches()) {
        faults.add(new Fault.Undefined(step.key(), step.origin(), name));
      }
    }
    return faults;
  }

  private void enter(String key) {
    Property property = keys.get(key);
    if (property != null && !verbatimKeys.contains(key) && entered.add(key)) {
      budget.spend(1 + property.value().length() / 64);
      onPath.add(key);
      path.add(
          new Step(key, property.origin(), PropertyReferences.in(property.value()).iterator()));
    }
  }
}

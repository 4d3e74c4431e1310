package dev.headway.run.confinement;

import dev.headway.run.harness.Thorough;

@Thorough
class NamespacesAsRootIT extends ConfinementContract {
  NamespacesAsRootIT() {
    super("namespaces", true);
  }
}

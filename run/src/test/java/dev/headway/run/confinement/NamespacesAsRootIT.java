package dev.headway.run.confinement;

class NamespacesAsRootIT extends ConfinementContract {
  NamespacesAsRootIT() {
    super("namespaces", true);
  }
}

package dev.headway.run.confinement;

@Thorough
class NamespacesAsRootIT extends ConfinementContract {
  NamespacesAsRootIT() {
    super("namespaces", true);
  }
}

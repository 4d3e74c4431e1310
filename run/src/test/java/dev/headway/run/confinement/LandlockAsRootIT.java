package dev.headway.run.confinement;

import dev.headway.run.harness.Thorough;

@Thorough
class LandlockAsRootIT extends ConfinementContract {
  LandlockAsRootIT() {
    super("landlock", true);
  }
}

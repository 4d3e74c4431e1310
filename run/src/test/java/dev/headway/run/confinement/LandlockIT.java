package dev.headway.run.confinement;

import dev.headway.run.harness.Thorough;

@Thorough
class LandlockIT extends ConfinementContract {
  LandlockIT() {
    super("landlock", false);
  }
}

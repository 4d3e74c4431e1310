package dev.headway.run.confinement;

class LandlockAsRootIT extends ConfinementContract {
  LandlockAsRootIT() {
    super("landlock", true);
  }
}

package dev.headway.run.confinement;

@Thorough
class LandlockAsRootIT extends ConfinementContract {
  LandlockAsRootIT() {
    super("landlock", true);
  }
}

package dev.headway.run.confinement;

@Thorough
class LandlockIT extends ConfinementContract {
  LandlockIT() {
    super("landlock", false);
  }
}

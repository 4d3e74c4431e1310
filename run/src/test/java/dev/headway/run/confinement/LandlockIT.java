package dev.headway.run.confinement;

class LandlockIT extends ConfinementContract {
  LandlockIT() {
    super("landlock", false);
  }
}

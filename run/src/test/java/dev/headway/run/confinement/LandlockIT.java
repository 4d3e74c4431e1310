package dev.headway.run.confinement;

import org.junit.jupiter.api.Nested;

class LandlockIT {
  @Nested
  class AsRoot extends ConfinementContract {
    AsRoot() {
      super("landlock", true);
    }
  }

  @Nested
  class AsAnOrdinaryAccount extends ConfinementContract {
    AsAnOrdinaryAccount() {
      super("landlock", false);
    }
  }
}

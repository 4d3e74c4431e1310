package dev.headway.run.chaos;

import dev.headway.testing.Postgres;
import java.util.List;

/** The cluster's PostgreSQL. */
final class PostgresProcess implements FaultTarget {
  private final Postgres postgres;
  private boolean isDown;

  PostgresProcess(Postgres postgres) {
    this.postgres = postgres;
  }

  @Override
  public List<Fault> faults() {
    return List.of(Fault.KILL, Fault.FREEZE, Fault.RESTART, Fault.READ_ONLY);
  }

  @Override
  public Recovery inflict(Fault fault) throws Exception {
    switch (fault) {
      case FREEZE -> postgres.signal("STOP");
      case READ_ONLY -> postgres.setReadOnly(true);
      default -> {
        // On SIGTERM, PostgreSQL would wait for its clients to disconnect.
        if (fault == Fault.RESTART) {
          postgres.signal("QUIT");
          Thread.sleep(300);
        }
        postgres.crash();
        isDown = true;
      }
    }
    return () -> {
      if (fault == Fault.FREEZE) {
        postgres.signal("CONT");
      } else if (fault == Fault.READ_ONLY) {
        postgres.setReadOnly(false);
      }
      return true;
    };
  }

  @Override
  public void ensureRunning() throws Exception {
    if (isDown) {
      isDown = false;
      postgres.start();
    }
  }

  @Override
  public String toString() {
    return "the database";
  }
}

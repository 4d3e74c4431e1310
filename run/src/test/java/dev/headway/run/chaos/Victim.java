package dev.headway.run.chaos;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.testing.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** A process that faults happen to. */
interface Victim {
  void crash() throws Exception;

  void signal(String name) throws Exception;

  /** Starts it, if it is not running. */
  void revive() throws Exception;

  record Database(Postgres postgres, AtomicBoolean isDown) implements Victim {
    @Override
    public void crash() throws Exception {
      postgres.crash();
      isDown.set(true);
    }

    @Override
    public void signal(String name) throws Exception {
      // To PostgreSQL, TERM would mean waiting for its clients to leave.
      if (name.equals("TERM")) {
        postgres.signal("QUIT");
        Thread.sleep(300);
        crash();
      } else {
        postgres.signal(name);
      }
    }

    @Override
    public void revive() throws Exception {
      if (isDown.getAndSet(false)) {
        postgres.start();
      }
    }

    @Override
    public String toString() {
      return "the database";
    }
  }

  /** A server or a worker. */
  final class Program implements Victim {
    private final Path folder;
    private final Object[] arguments;
    private Headway process;

    Program(Path folder, Object... arguments) throws IOException {
      this.folder = Files.createDirectories(folder);
      this.arguments =
          Stream.concat(Stream.of(arguments), Stream.of("--home", folder.resolve("home")))
              .toArray();
      revive();
    }

    @Override
    public void crash() {
      process.close();
    }

    @Override
    public void signal(String name) throws Exception {
      if (process.isAlive()) {
        new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor();
      }
    }

    @Override
    public void revive() throws IOException {
      if (process == null || !process.isAlive()) {
        process =
            Headway.start(
                folder,
                Map.of(
                    "HEADWAY_ADMIN_PASSWORD",
                    Server.PASSWORD,
                    "HEADWAY_WORKER_TOKEN",
                    Server.WORKER_TOKEN),
                arguments);
      }
    }

    @Override
    public String toString() {
      return folder.getFileName().toString();
    }
  }
}

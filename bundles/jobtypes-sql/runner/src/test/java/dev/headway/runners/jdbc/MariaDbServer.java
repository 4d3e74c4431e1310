package dev.headway.runners.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.Postgres;
import dev.headway.testing.Prerequisites;
import java.nio.file.Files;
import java.nio.file.Path;

/** A MariaDB server of the test's own, on a free port of the loopback address. */
final class MariaDbServer implements AutoCloseable {
  private static final Path PROGRAM = Path.of("/usr/sbin/mariadbd");

  private static final String SMALL_LOG = "--innodb-log-file-size=8M";

  private final Process process;
  private final String url;

  MariaDbServer(Path folder) throws Exception {
    Prerequisites.require("MariaDB", Files.isExecutable(PROGRAM));
    int port = Postgres.freePort();
    Path log = folder.resolve("log");
    String account = "--user=" + System.getProperty("user.name");
    String data = "--datadir=" + folder.resolve("data");
    Process installer =
        new ProcessBuilder(
                "mariadb-install-db",
                "--no-defaults",
                account,
                data,
                "--skip-name-resolve",
                "--auth-root-authentication-method=normal",
                SMALL_LOG)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    assertThat(installer.waitFor()).as(Files.readString(log)).isZero();
    process =
        new ProcessBuilder(
                PROGRAM.toString(),
                "--no-defaults",
                account,
                data,
                "--socket=" + folder.resolve("socket"),
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--character-set-server=utf8mb4",
                SMALL_LOG,
                "--innodb-flush-log-at-trx-commit=0")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    while (!Files.readString(log).contains("ready for connections")) {
      assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
      Thread.sleep(50);
    }
    url = "jdbc:mariadb://127.0.0.1:" + port + "/shop?user=root&createDatabaseIfNotExist=true";
  }

  String url() {
    return url;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}

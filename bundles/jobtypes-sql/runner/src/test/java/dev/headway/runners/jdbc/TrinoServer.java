package dev.headway.runners.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.Postgres;
import dev.headway.testing.Prerequisites;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A Trino server of the test's own, with one catalog in memory, on a free port of the loopback
 * address.
 */
final class TrinoServer implements AutoCloseable {
  private final Process process;
  private final int port = Postgres.freePort();

  TrinoServer(Path folder) throws Exception {
    Path home = Path.of(System.getenv().getOrDefault("TRINO_HOME", "/usr/lib/trino"));
    Prerequisites.require("Trino, in TRINO_HOME", Files.isDirectory(home.resolve("plugin/memory")));
    Files.createSymbolicLink(
        Files.createDirectory(folder.resolve("plugin")).resolve("memory"),
        home.resolve("plugin/memory"));
    Files.writeString(
        Files.createDirectories(folder.resolve("etc/catalog")).resolve("memory.properties"),
        "connector.name=memory");
    Files.writeString(
        folder.resolve("config.properties"),
        """
        coordinator=true
        node.environment=test
        node.bind-ip=127.0.0.1
        node.internal-address=127.0.0.1
        http-server.http.port=%d
        http-server.log.enabled=false
        discovery.uri=http://127.0.0.1:%1$d
        """
            .formatted(port));
    Path log = folder.resolve("log");
    process =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-Xmx1g",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseG1GC",
                "-Dconfig=config.properties",
                "-cp",
                home + "/lib/*",
                "io.trino.server.TrinoServer")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    while (!Files.readString(log).contains("SERVER STARTED")) {
      assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
      Thread.sleep(200);
    }
  }

  String url() {
    return "jdbc:trino://127.0.0.1:" + port + "/memory/default?user=test";
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}

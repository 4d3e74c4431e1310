package dev.headway.testing;

import java.io.File;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A PostgreSQL server of the test's own, from the installed binaries, on a free port of the
 * loopback address.
 */
public final class Postgres implements AutoCloseable {
  private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");
  private static final Duration START_TIMEOUT = Duration.ofSeconds(90);

  private final Path binaries = binaries().orElseThrow();
  private final Path folder = Files.createTempDirectory("headway-postgres-");
  private final int port = freePort();
  private Process process;
  private int databases;

  public Postgres() throws IOException, InterruptedException {
    if (IS_ROOT) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
    require(
        launch(
            "initdb",
            "-D",
            "data",
            "-U",
            "headway",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-locale",
            "--no-sync"));
    process = launchServer();
    awaitReady();
  }

  public static boolean isInstalled() {
    return binaries().isPresent();
  }

  /** Finds the folder of PostgreSQL's binaries, which Debian does not put on the PATH. */
  public static Optional<Path> binaries() {
    return Stream.concat(
            Stream.of(System.getenv().getOrDefault("PATH", "").split(":")).map(Path::of),
            Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
                .flatMap(Stream::of)
                .map(version -> version.toPath().resolve("bin")))
        .filter(
            candidate ->
                Stream.of("initdb", "postgres", "psql")
                    .map(candidate::resolve)
                    .allMatch(Files::isExecutable))
        .findFirst();
  }

  public static int freePort() throws IOException {
    // Choose a port below the kernel's ephemeral range, so that no outgoing connection takes it
    // while its server is down.
    while (true) {
      try (ServerSocket free =
          new ServerSocket(
              ThreadLocalRandom.current().nextInt(20_000, 32_000),
              1,
              InetAddress.getLoopbackAddress())) {
        return free.getLocalPort();
      } catch (BindException taken) {
        // Try another port.
      }
    }
  }

  /**
   * Starts a PostgreSQL program. They refuse to run as root, so root runs them as the user nobody.
   */
  private Process launch(String program, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            IS_ROOT
                ? List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups")
                : List.of());
    command.add(binaries.resolve(program).toString());
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
        .start();
  }

  private Process launchServer() throws IOException {
    return launch(
        "postgres", "-D", "data", "-p", String.valueOf(port), "-h", "127.0.0.1", "-k", "");
  }

  private Process sql(String statement) throws IOException {
    return client("psql", "postgres", "-X", "-c", statement);
  }

  private Process client(String program, String database, String... arguments) throws IOException {
    Stream<String> address =
        Stream.of("-h", "127.0.0.1", "-p", String.valueOf(port), "-U", "headway", "-d", database);
    return launch(program, Stream.concat(address, Stream.of(arguments)).toArray(String[]::new));
  }

  /** Returns an SQL dump of the newest database. */
  public String dump() throws IOException, InterruptedException {
    require(client("pg_dump", "d" + databases, "--no-owner", "--file=dump.sql"));
    // Remove the restrict commands, which an older psql does not know.
    return Files.readString(folder.resolve("dump.sql"))
        .replaceAll("(?m)^\\\\(un)?restrict .*\\n", "");
  }

  /** Runs SQL in the newest database. */
  public void load(String sql) throws IOException, InterruptedException {
    Files.writeString(folder.resolve("load.sql"), sql);
    require(client("psql", "d" + databases, "-X", "--set=ON_ERROR_STOP=1", "--file=load.sql"));
  }

  private void require(Process tool) throws IOException, InterruptedException {
    if (tool.waitFor() != 0) {
      throw new IOException(Files.readString(folder.resolve("log")));
    }
  }

  private void awaitReady() throws IOException, InterruptedException {
    long deadline = System.nanoTime() + START_TIMEOUT.toNanos();
    while (sql("SELECT 1").waitFor() != 0) {
      if (System.nanoTime() - deadline > 0) {
        throw new IOException(Files.readString(folder.resolve("log")));
      }
      Thread.sleep(100);
      // A server exits if a process of the previous server is still running, so start it again.
      process = process.isAlive() ? process : launchServer();
    }
  }

  /** Creates a database, and returns its JDBC URL. */
  public String newDatabase() throws IOException, InterruptedException {
    require(sql("CREATE DATABASE d" + ++databases));
    return "jdbc:postgresql://127.0.0.1:" + port + "/d" + databases + "?user=headway";
  }

  /**
   * Simulates a failover that makes this server a replica, or the primary again: connections stay
   * open, and their next transactions are read-only or not.
   */
  public void setReadOnly(boolean isReadOnly) throws IOException, InterruptedException {
    require(sql("ALTER SYSTEM SET default_transaction_read_only = " + isReadOnly));
    require(sql("SELECT pg_reload_conf()"));
  }

  /** Starts the server again after {@link #crash}. */
  public void start() throws IOException, InterruptedException {
    process = launchServer();
    awaitReady();
  }

  /**
   * Sends a signal to all of the server's processes. The parent gets it first, so that it starts no
   * new children.
   */
  public void signal(String name) throws IOException, InterruptedException {
    new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor();
    String children =
        process.descendants().map(child -> " " + child.pid()).collect(Collectors.joining());
    new ProcessBuilder("sh", "-c", "kill -" + name + children).start().waitFor();
  }

  /** Kills the server's processes, as kill -9 does. */
  public void crash() throws IOException, InterruptedException {
    signal("STOP");
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().waitFor();
  }

  @Override
  public void close() throws IOException {
    try {
      if (process.isAlive()) {
        // Unlike SIGKILL, SIGQUIT lets the server free its shared memory.
        signal("CONT");
        signal("QUIT");
        process.waitFor();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    }
  }
}

package dev.headway.runners.metastore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarehouseTest {
  private static final ClassLoader LOADER = WarehouseTest.class.getClassLoader();

  private final PrintStream out = new PrintStream(OutputStream.nullOutputStream());

  /**
   * A process that acquires the warehouse, prints a line, and holds the lock until its input ends.
   */
  public static final class LockHolder {
    public static void main(String[] arguments) throws IOException {
      Warehouse.acquire(Paths.get(arguments[0]), LOADER, System.out);
      System.gc();
      System.out.println("My turn");
      System.in.read();
    }
  }

  private static Process startJob(Path folder) throws IOException {
    return new ProcessBuilder(
            System.getProperty("java.home") + "/bin/java",
            "-cp",
            System.getProperty("java.class.path"),
            LockHolder.class.getName(),
            folder.toString())
        .start();
  }

  private static BufferedReader outputOf(Process job) {
    return new BufferedReader(new InputStreamReader(job.getInputStream(), UTF_8));
  }

  @Test
  void aJobWaitsForItsTurnAndGetsItWhenTheOtherIsKilledOutright(@TempDir Path folder)
      throws IOException {
    Files.createDirectories(folder.resolve("metastore"));
    Process first = startJob(folder);
    assertThat(outputOf(first).readLine()).isEqualTo("My turn");
    Process second = startJob(folder);
    try (BufferedReader output = outputOf(second)) {
      assertThat(output.readLine()).startsWith("Waiting for another Hive or Spark job");
      first.destroyForcibly();
      assertThat(output.readLine()).isEqualTo("My turn");
      try (FileChannel lock = FileChannel.open(folder.resolve("lock"), StandardOpenOption.WRITE)) {
        assertThat(lock.tryLock()).isNull();
      }
    } finally {
      first.destroyForcibly();
      second.destroyForcibly();
    }
  }

  @Test
  void aMetastoreWhoseCreationWasCutShortIsStartedAgain(@TempDir Path folder) throws IOException {
    Files.createDirectories(folder.resolve("metastore/seg0"));
    Files.createFile(folder.resolve("metastore.unfinished"));
    Warehouse warehouse = Warehouse.acquire(folder, LOADER, out);
    assertThat(folder.resolve("metastore")).doesNotExist();
    assertThat(folder.resolve("metastore.unfinished")).exists();
    warehouse.markCreated();
    assertThat(folder.resolve("metastore.unfinished")).doesNotExist();
  }

  @Test
  void aFinishedMetastoreIsLeftAlone(@TempDir Path folder) throws IOException {
    Path tables = Files.createDirectories(folder.resolve("metastore/seg0"));
    Warehouse.acquire(folder, LOADER, out);
    assertThat(tables).exists();
    assertThat(folder.resolve("metastore.unfinished")).doesNotExist();
  }
}

package dev.headway.runners.metastore;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class DatabaseLeaseTest {
  private static final String WAITING = "Waiting for the metastore";

  @TempDir Path folder;

  /** Its database is a file that exists while a process has it open. */
  public static final class Job implements DatabaseLease.Database {
    private static volatile boolean isComplete = true;
    private static Path open;

    public static void main(String[] arguments) throws Exception {
      open = Path.of(arguments[0], "open");
      DatabaseLease lease =
          new DatabaseLease(
              new Job(),
              JobProcess.lockFile(arguments[0], "lock"),
              JobProcess.lockFile(arguments[0], "next"));
      Deque<Connection> connections = new ArrayDeque<>();
      JobProcess.serve(
          words -> {
            switch (words[0]) {
              case "connect" -> connections.add(lease.connect());
              case "close" -> connections.remove().close();
              default -> isComplete = words[0].equals("complete");
            }
            return "";
          });
    }

    @Override
    public void open() throws IOException {
      Files.createFile(open);
    }

    @Override
    public Connection connect() {
      return (Connection)
          Proxy.newProxyInstance(
              Job.class.getClassLoader(),
              new Class<?>[] {Connection.class},
              (proxy, method, arguments) -> null);
    }

    @Override
    public boolean isComplete() {
      return isComplete;
    }

    @Override
    public void close() {
      assertThat(open.toFile().delete()).isTrue();
    }
  }

  @Test
  void theDatabaseGoesBackAndForthBetweenJobsThatAreStillRunning() throws IOException {
    try (JobProcess first = new JobProcess(Job.class, folder);
        JobProcess second = new JobProcess(Job.class, folder)) {
      for (JobProcess job : List.of(first, second, first, second)) {
        assertThat(job.send("connect")).isEqualTo("connect");
        assertThat(job.send("close")).isEqualTo("close");
      }
    }
  }

  @Test
  void itStaysWithAJobThatHasAConnectionUntilThatIsKilled() throws IOException {
    try (JobProcess first = new JobProcess(Job.class, folder);
        JobProcess second = new JobProcess(Job.class, folder)) {
      for (String command : List.of("connect", "connect", "close")) {
        first.send(command);
      }
      assertThat(second.send("connect")).startsWith(WAITING);
      Files.delete(folder.resolve("open"));
      first.kill();
      assertThat(second.nextResult()).isEqualTo("connect");
    }
  }

  @Test
  void itStaysWithAJobThatIsStillCreatingIt() throws IOException {
    try (JobProcess first = new JobProcess(Job.class, folder);
        JobProcess second = new JobProcess(Job.class, folder)) {
      for (String command : List.of("incomplete", "connect", "close")) {
        first.send(command);
      }
      assertThat(second.send("connect")).startsWith(WAITING);
      first.send("complete");
      assertThat(second.nextResult()).isEqualTo("connect");
    }
  }
}

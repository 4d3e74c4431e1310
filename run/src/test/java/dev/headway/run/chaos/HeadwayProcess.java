package dev.headway.run.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.io.Folders;
import dev.headway.run.harness.FakeTime;
import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.SmallDisks;
import dev.headway.testing.server.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A server or a worker, with a disk and a clock of its own. */
final class HeadwayProcess implements FaultTarget, AutoCloseable {
  /** The jobs require this label, so that no run is on a cloned worker when that is stopped. */
  static final String LABEL = "original";

  private static final List<String> SETTINGS =
      List.of("headway.disk.reserve=16m", "headway.keep.succeeded.runs=1m");

  private final Path folder;
  private final SmallDisks disks;
  private final List<Object> arguments;
  private final List<Headway> clones = new ArrayList<>();
  private Headway process;
  private int jumps;

  HeadwayProcess(Path folder, SmallDisks disks, Object... arguments) throws IOException {
    this.folder = folder;
    this.disks = disks;
    this.arguments = List.of(arguments);
    configure(disks.outside(home()), LABEL);
    FakeTime.set(clock(), "+0");
    ensureRunning();
  }

  static Path diskOf(Path folder) {
    return folder.resolve("disk");
  }

  private Path home() {
    return diskOf(folder).resolve("home");
  }

  private Path clock() {
    return folder.resolve("clock");
  }

  private static void configure(Path home, String label) throws IOException {
    Files.write(
        Files.createDirectories(home.resolve("conf")).resolve("headway.properties"),
        Stream.concat(SETTINGS.stream(), Stream.of("headway.worker.labels=" + label)).toList());
  }

  @Override
  public List<Fault> faults() {
    return Stream.of(Fault.values())
        .filter(
            fault ->
                fault != Fault.READ_ONLY
                    && (fault != Fault.CLONE || arguments.get(0).equals("worker")))
        .toList();
  }

  @Override
  public Recovery inflict(Fault fault) throws Exception {
    switch (fault) {
      case KILL -> process.close();
      case RESTART -> signal("TERM");
      case FREEZE -> signal("STOP");
      case FULL_DISK -> disks.fill(diskOf(folder));
      case CLOCK_JUMP -> FakeTime.set(clock(), jumps++ % 2 == 0 ? "+11d" : "-11d");
      default -> {
        return startClone();
      }
    }
    return () -> {
      switch (fault) {
        case FREEZE -> signal("CONT");
        case FULL_DISK -> disks.free(diskOf(folder));
        case CLOCK_JUMP -> FakeTime.set(clock(), "+0");
        default -> {}
      }
      return true;
    };
  }

  /**
   * Starts a worker from a copy of this one's home. The clone is stopped only after it has started,
   * and by then it must have its own id.
   */
  private Recovery startClone() throws Exception {
    Path copy = Files.createTempDirectory(folder, "clone").resolve("home");
    // Files come and go during the copy, as they would for whoever made it.
    new ProcessBuilder("cp", "-a", disks.outside(home()).toString(), copy.toString())
        .redirectError(ProcessBuilder.Redirect.DISCARD)
        .start()
        .waitFor();
    configure(copy, "clone");
    Headway clone = start(copy);
    clones.add(clone);
    return () -> {
      if (clone.isAlive() && !clone.errors().contains("ready at")) {
        return false;
      }
      clone.close();
      assertThat(clone.errors()).contains("ready at");
      assertThat(idIn(copy)).isNotEqualTo(idIn(disks.outside(home())));
      Folders.deleteRecursively(copy);
      return true;
    };
  }

  private static String idIn(Path home) throws IOException {
    return Await.lines(home.resolve("worker/identity")).stream()
        .findFirst()
        .orElse("none in " + home);
  }

  private void signal(String name) throws Exception {
    if (process.isAlive()) {
      new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor();
    }
  }

  @Override
  public void ensureRunning() throws IOException {
    if (process == null || !process.isAlive()) {
      process = start(home());
    }
  }

  private Headway start(Path home) throws IOException {
    return Headway.start(
        disks.launcher(FakeTime.variables(clock())),
        folder,
        Map.of(
            "HEADWAY_ADMIN_PASSWORD", Server.PASSWORD, "HEADWAY_WORKER_TOKEN", Server.WORKER_TOKEN),
        Stream.concat(arguments.stream(), Stream.of("--home", home)).toArray());
  }

  @Override
  public void close() {
    process.close();
    clones.forEach(Headway::close);
  }

  @Override
  public String toString() {
    return folder.getFileName().toString();
  }
}

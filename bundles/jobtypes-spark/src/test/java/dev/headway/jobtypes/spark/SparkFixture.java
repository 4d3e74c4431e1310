package dev.headway.jobtypes.spark;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.Engine;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.testkit.FakeTaskContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** A Spark job in one folder, with the project in {@code work} and Spark in {@code engine}. */
final class SparkFixture {
  private SparkFixture() {}

  static FakeTaskContext sparkJob(Path folder) {
    return new FakeTaskContext(new SparkJobType(), folder)
        .withJobName("report")
        .withEngine(new Engine("spark", "4.3.0", 0, 25, folder.resolve("engine")))
        .withEngine(new Engine("hive", "4.0.1", 0, 25, folder.resolve("hive-engine")));
  }

  /** Returns the job's {@code spark-submit} command. */
  static Command submit(FakeTaskContext task) throws InvalidJobException, IOException {
    List<Command> commands = task.commands();
    return commands.get(commands.size() - 1);
  }

  static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  static Path writeProgram(Path file) throws IOException {
    return Files.setPosixFilePermissions(
        write(file, ""), PosixFilePermissions.fromString("rwx------"));
  }

  static void writeJar(Path file) throws IOException {
    new JarOutputStream(Files.newOutputStream(write(file, "")), new Manifest()).close();
  }
}

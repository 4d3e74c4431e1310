package dev.headway.cli;

import dev.headway.testing.server.ProjectFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** A project's directory, and the local commands on it. */
abstract class LocalFixture {

  @TempDir Path folder;

  Path project() {
    return folder.resolve("sales");
  }

  Path home() {
    return folder.resolve("client home");
  }

  /** Writes the flow {@code f}, replacing any earlier one. */
  void flow(String yaml) throws IOException {
    ProjectFiles.flow("f", yaml).writeTo(project());
  }

  Path write(String path, String text) throws IOException {
    Files.createDirectories(project().resolve(path).getParent());
    return Files.writeString(project().resolve(path), text);
  }

  /** Runs a command on the project, checks its exit code, and returns all that it printed. */
  String says(int exitCode, String command, Object... options) throws Exception {
    return new InProcessCli(folder)
        .says(exitCode, Stream.concat(Stream.of(command, project()), Stream.of(options)).toArray());
  }
}

package dev.headway.cli.local;

import static java.util.Objects.requireNonNull;

import dev.headway.core.RefusedException;
import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.internal.connection.ConnectionsFile;
import dev.headway.internal.project.ProjectReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a local run gets its connections from. */
final class ConnectionOptions {
  @Option(
      names = "--connections",
      paramLabel = "FILE",
      description =
          "The connections, as lines such as shop.url=jdbc:postgresql://db/shop. Default: "
              + ConnectionsFile.NAME
              + " in DIR, which is never uploaded")
  @Nullable Path file;

  List<ConnectionSettings> read(Path project, ProjectReader reader) throws IOException {
    Path source = file == null ? project.resolve(ConnectionsFile.NAME) : file;
    if (!Files.isRegularFile(source)) {
      if (file != null) {
        throw RefusedException.notFound(
            "--connections names %s, which is not a file.".formatted(file));
      }
      return List.of();
    }
    if (file != null
        && Files.isDirectory(project)
        && source.toRealPath().startsWith(project.toRealPath())
        && !source.toRealPath().endsWith(ConnectionsFile.NAME)) {
      throw RefusedException.invalid(
          "%s is inside the project, so an upload would take it along. Name it %s, or move it out."
              .formatted(source, ConnectionsFile.NAME));
    }
    try {
      return ConnectionsFile.read(
          reader.readProperties(source), requireNonNull(source.toAbsolutePath().getParent()));
    } catch (IOException e) {
      // The reader's message is not shown, because it can quote a password.
      throw RefusedException.invalid(
          "%s cannot be read as a properties file. Save it as UTF-8, with one key=value on each line, no key twice, and each backslash doubled."
              .formatted(source));
    }
  }
}

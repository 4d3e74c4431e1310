package dev.headway.cli.azkaban.installation;

import static java.util.Objects.requireNonNull;

import dev.headway.cli.report.ImportReport;
import dev.headway.internal.io.DurableFiles;
import dev.headway.runtime.Home;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Copies files into a home, without replacing any that it has. */
record HomeFiles(Home home, ImportReport report) {

  /**
   * Copies a file, or a folder with all that is in it. Returns whether the home now has it
   * unchanged.
   *
   * @param target the path in the home
   */
  boolean copy(String what, Path source, String target) throws IOException, InterruptedException {
    Path root = home.folder().resolve(target);
    Map<Path, Path> missing = new TreeMap<>();
    try (Stream<Path> files = Files.walk(source, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path copy = root.resolve(source.relativize(file));
        if (!Files.exists(copy)) {
          missing.put(file, copy);
        } else if (Files.mismatch(file, copy) >= 0) {
          report.problem(
              "The home already has another %s, so it does not get %s. Merge it with %s, or delete it and import again."
                  .formatted(home.folder().relativize(copy), what, file));
          return false;
        }
      }
    }
    return report.change(
        what + " to " + target,
        () -> {
          home.create();
          for (Map.Entry<Path, Path> file : missing.entrySet()) {
            copyPrivately(file.getKey(), file.getValue());
          }
        });
  }

  /** The files may hold passwords, and a running server must not read a partial one. */
  private static void copyPrivately(Path source, Path target) throws IOException {
    Path draft =
        Files.createTempFile(
            Files.createDirectories(requireNonNull(target.getParent())), ".", ".part");
    try {
      try (OutputStream out = Files.newOutputStream(draft)) {
        Files.copy(source, out);
      }
      if (Files.isExecutable(source) && !draft.toFile().setExecutable(true)) {
        throw new IOException(target + " cannot be made executable.");
      }
      DurableFiles.publish(draft, target, false);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}

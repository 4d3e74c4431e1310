package dev.headway.jobtypes.yarn;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** The jar with the main classes that run on the class path of the site's Hadoop. */
final class YarnRunnerJar {
  private YarnRunnerJar() {}

  /** Copies the jar to a folder, and returns its path. */
  static Path extractTo(Path folder) throws IOException {
    Path jar = folder.resolve("yarn-runners.jar");
    try (InputStream in = requireNonNull(YarnRunnerJar.class.getResourceAsStream("/runners.jar"))) {
      Files.copy(in, jar, StandardCopyOption.REPLACE_EXISTING);
    }
    return jar;
  }
}

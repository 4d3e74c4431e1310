package dev.headway.run.harness;

import dev.headway.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The releases of Java that the machine has. */
public final class Jdks {
  private Jdks() {}

  /**
   * From {@code JAVA_17_HOME} or the like, or else the JDK of this test or one beside it. Without
   * one, the test is skipped, or fails in CI.
   */
  public static Path require(int release) throws IOException {
    List<Path> found = new ArrayList<>();
    try (Stream<Path> beside = Files.list(Path.of(System.getProperty("java.home")).getParent())) {
      Stream<Path> named =
          Stream.ofNullable(System.getenv("JAVA_" + release + "_HOME")).map(Path::of);
      for (Path home : Stream.concat(named, beside).toList()) {
        if (Files.isExecutable(home.resolve("bin/jlink"))
            && Files.readString(home.resolve("release")).contains("JAVA_VERSION=\"" + release)) {
          found.add(home);
        }
      }
    }
    Prerequisites.require("a JDK " + release, !found.isEmpty());
    return found.get(0);
  }
}

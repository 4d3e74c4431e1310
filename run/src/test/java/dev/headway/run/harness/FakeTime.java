package dev.headway.run.harness;

import dev.headway.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Gives one process and its children a wall clock of their own, which a file sets while they run.
 */
public final class FakeTime {
  private FakeTime() {}

  /**
   * Returns the variables that load libfaketime. If it is missing the test is skipped, or fails in
   * CI.
   */
  public static Map<String, String> variables(Path offsetFile) throws IOException {
    Optional<Path> library;
    try (Stream<Path> architectures = Files.list(Path.of("/usr/lib"))) {
      library =
          architectures
              .map(folder -> folder.resolve("faketime/libfaketimeMT.so.1"))
              .filter(Files::exists)
              .findFirst();
    }
    Prerequisites.require("libfaketime", library.isPresent());
    return Map.of(
        "LD_PRELOAD", library.orElseThrow().toString(),
        "FAKETIME_TIMESTAMP_FILE", offsetFile.toString(),
        "FAKETIME_CACHE_DURATION", "1",
        "FAKETIME_DONT_FAKE_MONOTONIC", "1",
        // Otherwise every timed wait of the JVM returns at once.
        "FAKETIME_FORCE_MONOTONIC_FIX", "0");
  }

  /** Sets the clock's offset, such as {@code +11d}. The process sees it within two seconds. */
  public static void set(Path offsetFile, String offset) throws IOException {
    Path draft =
        Files.writeString(
            offsetFile.resolveSibling(offsetFile.getFileName() + ".part"), offset + "\n");
    Files.move(draft, offsetFile, StandardCopyOption.ATOMIC_MOVE);
  }
}

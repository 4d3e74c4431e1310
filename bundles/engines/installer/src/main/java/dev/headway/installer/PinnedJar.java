package dev.headway.installer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * One line of an engine's {@code jars.lock}, which identifies a jar.
 *
 * @param coordinates the Maven coordinates, as {@code group:artifact:jar[:classifier]:version}
 */
record PinnedJar(String sha256, long bytes, String coordinates) {
  static List<PinnedJar> readAll(Path lock) throws IOException {
    return Files.readAllLines(lock).stream()
        .map(line -> line.split(" ", 3))
        .map(words -> new PinnedJar(words[0], Long.parseLong(words[1]), words[2]))
        .toList();
  }
}

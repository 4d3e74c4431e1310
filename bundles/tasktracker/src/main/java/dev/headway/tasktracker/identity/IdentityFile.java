package dev.headway.tasktracker.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.headway.core.RefusedException;
import dev.headway.internal.io.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The contents of the file {@code identity} in a worker's folder, with one line for each component.
 *
 * @param location where the folder was when its id was last confirmed. Release 0.1.0 did not record
 *     it
 */
record IdentityFile(String id, long incarnation, Optional<FolderLocation> location) {
  private static final Gson GSON = new Gson();
  private static final String NAME = "identity";

  static Optional<IdentityFile> read(Path folder) throws IOException {
    Path file = folder.resolve(NAME);
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    List<String> lines = new String(Files.readAllBytes(file), UTF_8).lines().toList();
    try {
      if (lines.size() > 1 && lines.get(0).matches("\\p{Graph}+")) {
        return Optional.of(
            new IdentityFile(
                lines.get(0),
                Long.parseLong(lines.get(1)),
                lines.stream()
                    .skip(2)
                    .filter(line -> !line.isBlank())
                    .findFirst()
                    .map(json -> GSON.fromJson(json, FolderLocation.class))));
      }
    } catch (NumberFormatException | JsonParseException e) {
      // The exception below covers both a malformed file and one that is too short.
    }
    throw RefusedException.invalid(
        "%s is damaged. Delete it, and the worker starts as a new one.".formatted(file));
  }

  void write(Path folder, boolean durable) throws IOException {
    Path draft =
        Files.writeString(
            folder.resolve(NAME + ".part"),
            id
                + "\n"
                + incarnation
                + "\n"
                + location.map(known -> GSON.toJson(known) + "\n").orElse(""));
    DurableFiles.publish(draft, folder.resolve(NAME), durable);
  }

  static void delete(Path folder) throws IOException {
    Files.deleteIfExists(folder.resolve(NAME));
  }
}

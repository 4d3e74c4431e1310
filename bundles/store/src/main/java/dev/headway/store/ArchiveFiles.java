package dev.headway.store;

import dev.headway.core.Disk;
import dev.headway.core.Hashes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** Archives as files beside the database. */
final class ArchiveFiles extends Archives {
  private final Path folder;
  private final boolean durable;

  ArchiveFiles(Path folder, boolean durable) throws IOException {
    super(folder);
    this.folder = folder;
    this.durable = durable;
  }

  @Override
  void publish(Path draft, String hash) throws IOException {
    Disk.publish(draft, file(hash), durable);
  }

  /** In one step. */
  @Override
  void replace(Path draft, String hash) throws IOException {
    publish(draft, hash);
  }

  @Override
  boolean has(String hash) {
    return Files.exists(file(hash));
  }

  @Override
  InputStream read(String hash) throws IOException {
    return Files.newInputStream(file(hash));
  }

  @Override
  void delete(String hash) throws IOException {
    Files.deleteIfExists(file(hash));
  }

  @Override
  List<String> hashes() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(PathUtils::getBaseName)
          .filter(name -> Hashes.algorithmOf(name).isPresent())
          .toList();
    }
  }

  private Path file(String hash) {
    return folder.resolve(
        hash + (Hashes.algorithmOf(hash).equals(Optional.of(Hashes.SHA_1)) ? ".jar" : ".zip"));
  }
}

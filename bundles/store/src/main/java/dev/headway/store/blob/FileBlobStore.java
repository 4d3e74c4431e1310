package dev.headway.store.blob;

import dev.headway.internal.io.DurableFiles;
import dev.headway.internal.io.Hashes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** Stores archives as files next to the database. */
public final class FileBlobStore extends BlobStore {
  private final Path folder;
  private final boolean durable;

  public FileBlobStore(Path folder, boolean durable) throws IOException {
    super(folder);
    this.folder = folder;
    this.durable = durable;
  }

  @Override
  protected void publish(Path tempFile, String hash) throws IOException {
    DurableFiles.publish(tempFile, file(hash), durable);
  }

  /** Replaces the file atomically. */
  @Override
  void replace(Path tempFile, String hash) throws IOException {
    publish(tempFile, hash);
  }

  @Override
  public boolean has(String hash) {
    return Files.exists(file(hash));
  }

  @Override
  protected InputStream read(String hash) throws IOException {
    return Files.newInputStream(file(hash));
  }

  @Override
  public void delete(String hash) throws IOException {
    Files.deleteIfExists(file(hash));
  }

  @Override
  public List<String> hashes() throws IOException {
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

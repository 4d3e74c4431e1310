package dev.headway.runners;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/**
 * A file that gets its name only when it is complete, so that a later job never reads half of it.
 */
public final class PendingFile {
  private final Path target;
  private final Path part;

  /** Creates the target's folder if necessary. */
  public PendingFile(Path target) throws IOException {
    this.target = target;
    this.part =
        Files.createDirectories(requireNonNull(target.toAbsolutePath().getParent()))
            .resolve(".headway-" + UUID.randomUUID() + ".part");
    part.toFile().deleteOnExit();
  }

  /** Returns the path to write to. */
  public Path path() {
    return part;
  }

  public void publish() throws IOException {
    Files.move(part, target, StandardCopyOption.ATOMIC_MOVE);
  }
}

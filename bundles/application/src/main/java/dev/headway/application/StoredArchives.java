package dev.headway.application;

import dev.headway.core.RefusedException;
import dev.headway.core.project.ProjectVersion;
import dev.headway.internal.project.ProjectCatalog;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOFunction;

/** Gives access to the zips of stored versions. Its callers have checked the user's rights. */
record StoredArchives(ProjectCatalog catalog, Path spool) {

  StoredArchives(BackendServices services) {
    this(services.catalog(), services.settings().state().resolve("uploads"));
  }

  /**
   * Copies the version's zip to a temporary file, because a zip is read from its end and so cannot
   * be read from a stream.
   */
  <T> T read(ProjectVersion version, IOFunction<Path, T> reading) {
    Path copy = spool.resolve(UUID.randomUUID().toString());
    try (InputStream content = catalog.download(version)) {
      Files.copy(content, copy);
      return reading.apply(copy);
    } catch (IOException e) {
      throw RefusedException.unavailable("Headway cannot read the archive: " + e.getMessage(), e);
    } finally {
      FileUtils.deleteQuietly(copy.toFile());
    }
  }
}

package dev.headway.internal.cluster;

import java.io.IOException;
import java.nio.file.Path;
import org.osgi.annotation.versioning.ProviderType;

/** Copies a whole store to and from one file, which is the same for every kind of database. */
@ProviderType
public interface Backups {
  /** What a backup holds. */
  record Contents(long projects, long runs) {}

  /** Writes a backup from one consistent snapshot, so a server may be running meanwhile. */
  Contents backUp(Path file) throws IOException;

  /** Restores a backup into an empty store. If the restore fails, the store stays empty. */
  Contents restore(Path file) throws IOException;
}

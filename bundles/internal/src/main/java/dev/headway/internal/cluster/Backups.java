package dev.headway.internal.cluster;

import java.io.IOException;
import java.nio.file.Path;
import org.osgi.annotation.versioning.ProviderType;

/** Copies a whole store to and from one file, which is the same for every kind of database. */
@ProviderType
public interface Backups {
  /** What a backup holds. */
  record Contents(long projects, long runs) {}

  /** From one snapshot, so a server can be running. */
  Contents backUp(Path file) throws IOException;

  /** Only into an empty store. If it fails, the store stays empty. */
  Contents restore(Path file) throws IOException;
}

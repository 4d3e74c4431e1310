package dev.headway.internal.cluster;

import java.io.IOException;
import org.osgi.annotation.versioning.ProviderType;

/** Moves a whole store's archives and finished logs to the object store that the settings name. */
@ProviderType
public interface StorageMigration {
  /** How many archives, and the logs of how many runs, have been moved. */
  record Moved(long archives, long runs, long bytes) {}

  /** Checks that objects can be written, read and deleted. */
  void check() throws IOException;

  /** Moves everything, and gives the freed space back. No server may be using the store. */
  Moved moveAll() throws IOException, InterruptedException;
}

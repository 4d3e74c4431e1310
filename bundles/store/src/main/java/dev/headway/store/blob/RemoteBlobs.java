package dev.headway.store.blob;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** The blobs that have been moved to an object store. */
public interface RemoteBlobs {
  boolean has(String hash);

  List<String> hashes();

  InputStream read(String hash) throws IOException;

  /** Forgets a blob. Its object is deleted later, so this works while the store is away. */
  void delete(String hash) throws IOException;
}

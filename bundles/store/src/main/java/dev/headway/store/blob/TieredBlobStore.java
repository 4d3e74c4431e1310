package dev.headway.store.blob;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/**
 * Stores a new blob with the database, so that an upload needs no object store, and reads a blob
 * from wherever it is now.
 */
public final class TieredBlobStore extends BlobStore {
  private final BlobStore local;
  private final RemoteBlobs remote;

  /** How many streams of each local blob are open. */
  private final Map<String, Integer> readers = new HashMap<>();

  private final Set<String> beingReleased = new HashSet<>();

  public TieredBlobStore(BlobStore local, RemoteBlobs remote) throws IOException {
    super(local.tempFolder());
    this.local = local;
    this.remote = remote;
  }

  /** Returns the blobs that are stored with the database. */
  public BlobStore local() {
    return local;
  }

  /**
   * Deletes the local copy of a blob that has been moved. Returns false, and keeps it, if it is
   * being read.
   */
  public boolean release(String hash) throws IOException {
    synchronized (this) {
      if (readers.containsKey(hash)) {
        return false;
      }
      beingReleased.add(hash);
    }
    try {
      local.delete(hash);
      return true;
    } finally {
      synchronized (this) {
        beingReleased.remove(hash);
      }
    }
  }

  @Override
  protected void publish(Path tempFile, String hash) throws IOException {
    local.publish(tempFile, hash);
  }

  @Override
  void replace(Path tempFile, String hash) throws IOException {
    local.replace(tempFile, hash);
  }

  @Override
  public boolean has(String hash) {
    return local.has(hash) || remote.has(hash);
  }

  @Override
  protected InputStream read(String hash) throws IOException {
    if (!addReader(hash)) {
      return remote.read(hash);
    }
    InputStream content = null;
    try {
      content = local.has(hash) ? local.read(hash) : null;
    } finally {
      if (content == null) {
        removeReader(hash);
      }
    }
    if (content == null) {
      return remote.read(hash);
    }
    AtomicBoolean isOpen = new AtomicBoolean(true);
    return new FilterInputStream(content) {
      @Override
      public void close() throws IOException {
        if (isOpen.getAndSet(false)) {
          removeReader(hash);
        }
        super.close();
      }
    };
  }

  private synchronized boolean addReader(String hash) {
    if (beingReleased.contains(hash)) {
      return false;
    }
    readers.merge(hash, 1, Integer::sum);
    return true;
  }

  private synchronized void removeReader(String hash) {
    readers.computeIfPresent(hash, (any, count) -> count == 1 ? null : count - 1);
  }

  @Override
  public void delete(String hash) throws IOException {
    local.delete(hash);
    remote.delete(hash);
  }

  /** The local blobs are listed first, so that one which moves meanwhile is not missed. */
  @Override
  public List<String> hashes() throws IOException {
    List<String> here = local.hashes();
    return Stream.concat(here.stream(), remote.hashes().stream()).distinct().toList();
  }
}

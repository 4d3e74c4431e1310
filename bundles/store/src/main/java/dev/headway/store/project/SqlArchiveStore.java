package dev.headway.store.project;

import dev.headway.core.RefusedException;
import dev.headway.internal.io.Hashes;
import dev.headway.internal.store.ArchiveStore;
import dev.headway.store.blob.BlobStore;
import dev.headway.store.crypto.EncryptedStream;
import dev.headway.store.database.Database;
import dev.headway.store.secret.KeyFingerprint;
import java.io.IOException;
import java.io.InputStream;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Keeps archives in the database's {@link BlobStore}. */
@Component(immediate = true)
public final class SqlArchiveStore implements ArchiveStore {
  private final Database database;
  private final BlobStore archives;

  @Activate
  public SqlArchiveStore(@Reference Database database) {
    this.database = database;
    this.archives = database.archives();
  }

  @Override
  public InputStream open(String archiveHash) throws IOException {
    return EncryptedStream.open(archives.open(archiveHash), database.cipher());
  }

  @Override
  public String putParcel(InputStream zip, long time) throws IOException {
    database
        .shortage()
        .ifPresent(
            reason -> {
              throw RefusedException.unavailable(reason, null);
            });
    archives.purgeLock().readLock().lock();
    try {
      String hash = archives.storeEncrypted(zip, database.cipher());
      database.write(
          session -> {
            KeyFingerprint.record(session);
            return session.update(
                "INSERT INTO parcels VALUES (?, ?) ON CONFLICT (hash) DO UPDATE SET time = excluded.time",
                hash,
                time);
          });
      return hash;
    } finally {
      archives.purgeLock().readLock().unlock();
    }
  }

  @Override
  public boolean hasJar(String sha1) {
    return Hashes.algorithmOf(sha1).filter(Hashes.SHA_1::equals).isPresent()
        && archives.has(sha1)
        && !isLost(sha1);
  }

  /** An object store may have lost a jar, which an upload then fetches again. */
  private boolean isLost(String sha1) {
    try {
      archives.open(sha1).close();
      return false;
    } catch (RefusedException e) {
      return e.kind() == RefusedException.Kind.NOT_FOUND;
    } catch (IOException e) {
      return true;
    }
  }

  @Override
  public boolean putJar(String sha1, InputStream content) throws IOException {
    return archives.store(content, sha1);
  }
}

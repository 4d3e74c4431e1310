package dev.headway.store.blob;

import dev.headway.internal.io.Hashes;
import dev.headway.store.crypto.EncryptedStream;
import dev.headway.store.crypto.SecretCipher;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Predicate;

/**
 * Stores project zips, parcels and jars under their hashes, so identical content is stored only
 * once.
 */
public abstract class BlobStore {
  private static final String UNFINISHED = ".part";

  private final Path drafts;
  private final ReadWriteLock purging = new ReentrantReadWriteLock();

  public BlobStore(Path drafts) throws IOException {
    this.drafts = Files.createDirectories(drafts);
  }

  /** Stores a temporary file under its hash, and returns once it would survive a power cut. */
  protected abstract void publish(Path draft, String hash) throws IOException;

  public abstract boolean has(String hash);

  protected abstract InputStream read(String hash) throws IOException;

  public abstract void delete(String hash) throws IOException;

  public abstract List<String> hashes() throws IOException;

  /**
   * Returns the lock that prevents a purge from deleting a zip that an upload has just found to be
   * present. Uploads take the read lock, and purges the write lock.
   */
  public ReadWriteLock purging() {
    return purging;
  }

  /** Deletes the temporary files that crashes have left behind. */
  public void tidy() throws IOException {
    try (DirectoryStream<Path> left = Files.newDirectoryStream(drafts, "*" + UNFINISHED)) {
      for (Path file : left) {
        Files.delete(file);
      }
    }
  }

  /** Stores a zip, and returns its SHA-256. */
  public String keep(Path archive) throws IOException {
    try (InputStream content = Files.newInputStream(archive)) {
      return keep(content);
    }
  }

  public String keep(InputStream content) throws IOException {
    return keep(content, Hashes.SHA_256, hash -> true);
  }

  /**
   * Stores content that must have the given hash. Returns false, and stores nothing, if it has
   * another.
   */
  public boolean keep(InputStream content, String hash) throws IOException {
    return keep(content, Hashes.algorithmOf(hash).orElse(Hashes.SHA_1), hash::equals).equals(hash);
  }

  /** Stores a zip encrypted, and returns the SHA-256 of its unencrypted content. */
  public String keepSealed(InputStream content, SecretCipher vault) throws IOException {
    Path draft = newDraft();
    try {
      MessageDigest digest = Hashes.digest(Hashes.SHA_256);
      try (OutputStream out = Files.newOutputStream(draft)) {
        EncryptedStream.write(new DigestInputStream(content, digest), out, vault);
      }
      String hash = HexFormat.of().formatHex(digest.digest());
      // Keep an existing blob: it may be a project's zip, which must stay readable without the key.
      if (!has(hash)) {
        publish(draft, hash);
      }
      return hash;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Encrypts a blob that is stored unencrypted. */
  public void seal(String hash, SecretCipher vault) throws IOException {
    if (!has(hash)) {
      return;
    }
    Path draft = newDraft();
    try {
      try (BufferedInputStream in = new BufferedInputStream(read(hash));
          OutputStream out = Files.newOutputStream(draft)) {
        if (EncryptedStream.isSealed(in)) {
          return;
        }
        EncryptedStream.write(in, out, vault);
      }
      replace(draft, hash);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  void replace(Path draft, String hash) throws IOException {
    delete(hash);
    publish(draft, hash);
  }

  /**
   * Stores a blob from a backup. Returns false, and stores nothing, if it is unencrypted and its
   * hash does not match.
   */
  public boolean restore(InputStream content, String hash) throws IOException {
    BufferedInputStream stored = new BufferedInputStream(content);
    if (!EncryptedStream.isSealed(stored) || Hashes.algorithmOf(hash).isEmpty()) {
      return keep(stored, hash);
    }
    Path draft = newDraft();
    try {
      Files.copy(stored, draft);
      publish(draft, hash);
      return true;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private Path newDraft() {
    return drafts.resolve(UUID.randomUUID() + UNFINISHED);
  }

  private String keep(InputStream content, String algorithm, Predicate<String> isWanted)
      throws IOException {
    Path draft = newDraft();
    try {
      MessageDigest digest = Hashes.digest(algorithm);
      Files.copy(new DigestInputStream(content, digest), draft);
      String hash = HexFormat.of().formatHex(digest.digest());
      if (isWanted.test(hash)) {
        publish(draft, hash);
      }
      return hash;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  public InputStream open(String hash) throws IOException {
    if (Hashes.algorithmOf(hash).isEmpty() || !has(hash)) {
      throw new NoSuchFileException(hash, null, "not the hash of an archive");
    }
    return read(hash);
  }
}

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
  private static final String TEMP_SUFFIX = ".part";

  private final Path tempFolder;
  private final ReadWriteLock purgeLock = new ReentrantReadWriteLock();

  public BlobStore(Path tempFolder) throws IOException {
    this.tempFolder = Files.createDirectories(tempFolder);
  }

  /** Stores a temporary file under its hash, and returns once it would survive a power cut. */
  protected abstract void publish(Path tempFile, String hash) throws IOException;

  public abstract boolean has(String hash);

  protected abstract InputStream read(String hash) throws IOException;

  public abstract void delete(String hash) throws IOException;

  public abstract List<String> hashes() throws IOException;

  /**
   * Returns the lock that prevents a purge from deleting a zip that an upload has just found to be
   * present. Uploads take the read lock, and purges the write lock.
   */
  public ReadWriteLock purgeLock() {
    return purgeLock;
  }

  /** Deletes the temporary files that crashes have left behind. */
  public void deleteTempFiles() throws IOException {
    try (DirectoryStream<Path> left = Files.newDirectoryStream(tempFolder, "*" + TEMP_SUFFIX)) {
      for (Path file : left) {
        Files.delete(file);
      }
    }
  }

  /** Stores a zip, and returns its SHA-256. */
  public String store(Path archive) throws IOException {
    try (InputStream content = Files.newInputStream(archive)) {
      return store(content);
    }
  }

  public String store(InputStream content) throws IOException {
    return store(content, Hashes.SHA_256, hash -> true);
  }

  /**
   * Stores content that must have the given hash. Returns false, and stores nothing, if it has
   * another.
   */
  public boolean store(InputStream content, String hash) throws IOException {
    return store(content, Hashes.algorithmOf(hash).orElse(Hashes.SHA_1), hash::equals).equals(hash);
  }

  /** Stores a zip encrypted, and returns the SHA-256 of its unencrypted content. */
  public String storeEncrypted(InputStream content, SecretCipher cipher) throws IOException {
    Path tempFile = newTempFile();
    try {
      MessageDigest digest = Hashes.digest(Hashes.SHA_256);
      try (OutputStream out = Files.newOutputStream(tempFile)) {
        EncryptedStream.write(new DigestInputStream(content, digest), out, cipher);
      }
      String hash = HexFormat.of().formatHex(digest.digest());
      // Keep an existing blob: it may be a project's zip, which must stay readable without the key.
      if (!has(hash)) {
        publish(tempFile, hash);
      }
      return hash;
    } finally {
      Files.deleteIfExists(tempFile);
    }
  }

  /** Encrypts a blob that is stored unencrypted. */
  public void encrypt(String hash, SecretCipher cipher) throws IOException {
    if (!has(hash)) {
      return;
    }
    Path tempFile = newTempFile();
    try {
      try (BufferedInputStream in = new BufferedInputStream(read(hash));
          OutputStream out = Files.newOutputStream(tempFile)) {
        if (EncryptedStream.isEncrypted(in)) {
          return;
        }
        EncryptedStream.write(in, out, cipher);
      }
      replace(tempFile, hash);
    } finally {
      Files.deleteIfExists(tempFile);
    }
  }

  void replace(Path tempFile, String hash) throws IOException {
    delete(hash);
    publish(tempFile, hash);
  }

  /**
   * Stores a blob from a backup. Returns false, and stores nothing, if it is unencrypted and its
   * hash does not match.
   */
  public boolean restore(InputStream content, String hash) throws IOException {
    BufferedInputStream stored = new BufferedInputStream(content);
    if (!EncryptedStream.isEncrypted(stored) || Hashes.algorithmOf(hash).isEmpty()) {
      return store(stored, hash);
    }
    Path tempFile = newTempFile();
    try {
      Files.copy(stored, tempFile);
      publish(tempFile, hash);
      return true;
    } finally {
      Files.deleteIfExists(tempFile);
    }
  }

  Path tempFolder() {
    return tempFolder;
  }

  /**
   * Returns an unused path, which is deleted at the next start if the caller leaves a file there.
   */
  public Path newTempFile() {
    return tempFolder.resolve(UUID.randomUUID() + TEMP_SUFFIX);
  }

  private String store(InputStream content, String algorithm, Predicate<String> isWanted)
      throws IOException {
    Path tempFile = newTempFile();
    try {
      MessageDigest digest = Hashes.digest(algorithm);
      Files.copy(new DigestInputStream(content, digest), tempFile);
      String hash = HexFormat.of().formatHex(digest.digest());
      if (isWanted.test(hash)) {
        publish(tempFile, hash);
      }
      return hash;
    } finally {
      Files.deleteIfExists(tempFile);
    }
  }

  public InputStream open(String hash) throws IOException {
    if (Hashes.algorithmOf(hash).isEmpty() || !has(hash)) {
      throw new NoSuchFileException(hash, null, "not the hash of an archive");
    }
    return read(hash);
  }
}

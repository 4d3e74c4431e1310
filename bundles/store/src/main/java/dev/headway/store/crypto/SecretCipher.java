package dev.headway.store.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.io.Hashes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts, with AES-GCM, the values that must not be readable in a copy of the database. The key
 * is kept outside the store.
 */
public final class SecretCipher {
  public static final String VARIABLE = "HEADWAY_SECRET_KEY";
  private static final int KEY_BYTES = 32;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;

  /** How many bytes encryption adds to a value. */
  public static final int OVERHEAD = NONCE_BYTES + TAG_BITS / 8;

  private final SecureRandom random = new SecureRandom();
  private final SecretKey key;

  public SecretCipher(Settings settings) throws IOException {
    String given = System.getenv().getOrDefault(VARIABLE, "");
    Path file = settings.state().resolve("conf/secret.key");
    if (given.isBlank() && !Files.exists(file)) {
      KeyFile.writeRandom(file, settings.durable());
    }
    key = given.isBlank() ? parse(Files.readString(file), file.toString()) : parse(given, VARIABLE);
  }

  private SecretCipher(SecretKey key) {
    this.key = key;
  }

  /** Returns a cipher whose key is all zeros, and which therefore protects nothing. */
  public static SecretCipher withZeroKey() {
    return new SecretCipher(new SecretKeySpec(new byte[KEY_BYTES], "AES"));
  }

  private static SecretKey parse(String text, String source) {
    if (!text.strip().matches("\\p{XDigit}{" + 2 * KEY_BYTES + "}")) {
      throw RefusedException.invalid(
          "%s must hold %d hexadecimal digits, as 'openssl rand -hex %d' prints."
              .formatted(source, 2 * KEY_BYTES, KEY_BYTES));
    }
    return new SecretKeySpec(HexFormat.of().parseHex(text.strip()), "AES");
  }

  /**
   * Encrypts text. The context is authenticated with it, so that someone who can write to the
   * database cannot move a value to another project.
   */
  public byte[] encrypt(String text, String context) {
    return encrypt(text.getBytes(UTF_8), context);
  }

  byte[] encrypt(byte[] content, String context) {
    byte[] nonce = randomBytes(NONCE_BYTES);
    try {
      byte[] encrypted = newCipher(Cipher.ENCRYPT_MODE, nonce, context).doFinal(content);
      return ByteBuffer.allocate(NONCE_BYTES + encrypted.length).put(nonce).put(encrypted).array();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java runtime has AES-GCM.", e);
    }
  }

  /** Decrypts text. Empty if it was encrypted with another key or for another context. */
  public Optional<String> decrypt(byte[] ciphertext, String context) {
    return decryptBytes(ciphertext, context).map(bytes -> new String(bytes, UTF_8));
  }

  /** Returns a hash that distinguishes keys without revealing them. */
  public long fingerprint() {
    return ByteBuffer.wrap(Hashes.digest(Hashes.SHA_256).digest(key.getEncoded())).getLong();
  }

  Optional<byte[]> decryptBytes(byte[] ciphertext, String context) {
    if (ciphertext.length < OVERHEAD) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          newCipher(Cipher.DECRYPT_MODE, ciphertext, context)
              .doFinal(ciphertext, NONCE_BYTES, ciphertext.length - NONCE_BYTES));
    } catch (AEADBadTagException e) {
      return Optional.empty();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java runtime has AES-GCM.", e);
    }
  }

  private Cipher newCipher(int mode, byte[] nonce, String context) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, nonce, 0, NONCE_BYTES));
    cipher.updateAAD(context.getBytes(UTF_8));
    return cipher;
  }

  private byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }
}

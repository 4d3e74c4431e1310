package dev.headway.internal.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;

/** Computes the hashes that identify archives, jars and tokens. */
public final class Hashes {
  public static final String SHA_1 = "SHA-1";
  public static final String SHA_256 = "SHA-256";

  private Hashes() {}

  public static MessageDigest digest(String algorithm) {
    try {
      return MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java runtime has " + algorithm + ".", e);
    }
  }

  /** Returns the hash of a file, in hexadecimal. */
  public static String of(Path file, String algorithm) throws IOException {
    try (DigestInputStream in =
        new DigestInputStream(Files.newInputStream(file), digest(algorithm))) {
      in.transferTo(OutputStream.nullOutputStream());
      return HexFormat.of().formatHex(in.getMessageDigest().digest());
    }
  }

  /** Returns the SHA-256 of the text, in hexadecimal. */
  public static String of(String text) {
    return HexFormat.of().formatHex(digest(SHA_256).digest(text.getBytes(UTF_8)));
  }

  /**
   * Returns the algorithm of a hexadecimal hash, judged by its length. Empty if the text is not a
   * hash.
   */
  public static Optional<String> algorithmOf(String hash) {
    return Optional.of(hash.length() == 40 ? SHA_1 : SHA_256)
        .filter(any -> hash.matches("[0-9a-f]{40}|[0-9a-f]{64}"));
  }
}

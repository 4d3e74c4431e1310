package dev.headway.auth.user;

import static java.nio.charset.StandardCharsets.UTF_8;

import at.favre.lib.crypto.bcrypt.BCrypt;
import at.favre.lib.crypto.bcrypt.LongPasswordStrategies;
import at.favre.lib.crypto.bcrypt.LongPasswordStrategy;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Salted bcrypt hashes. Each hash records its cost, so that the cost can be raised later. */
public final class Passwords {
  private static final BCrypt.Version VERSION = BCrypt.Version.VERSION_2B;
  private static final int COST = 11;

  /** Without this, bcrypt would read only the first 72 bytes of a passphrase. */
  private static final LongPasswordStrategy LONG_PASSWORD_STRATEGY =
      LongPasswordStrategies.hashSha512(VERSION);

  private static final SecureRandom RANDOM = new SecureRandom();

  private Passwords() {}

  /** 144 random bits, as text that is safe in a URL, a cookie or a shell. */
  public static String randomToken() {
    byte[] bytes = new byte[18];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  public static String hash(String password) {
    return BCrypt.with(VERSION, RANDOM, LONG_PASSWORD_STRATEGY)
        .hashToString(COST, password.toCharArray());
  }

  static boolean matches(String password, String hash) {
    return BCrypt.verifyer(VERSION, LONG_PASSWORD_STRATEGY)
        .verify(password.toCharArray(), hash)
        .verified;
  }

  static boolean isHash(String text) {
    return text.matches("\\$2[aby]\\$\\d\\d\\$[./A-Za-z0-9]{53}");
  }

  public static byte[] sha256(String text) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java runtime has SHA-256.", e);
    }
  }
}

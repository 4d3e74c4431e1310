package dev.headway.cli.azkaban.source;

import dev.headway.core.RefusedException;
import dev.headway.internal.io.Hashes;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.HexFormat;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Trusts the one certificate that has a given SHA-256 fingerprint, whichever host it names and
 * whoever signed it. The key store that Azkaban's manual has users make names no host.
 */
public final class CertificatePin extends X509ExtendedTrustManager {
  private static final HexFormat FINGERPRINT = HexFormat.ofDelimiter(":").withUpperCase();

  private final byte[] expected;
  private volatile @Nullable String rejected;

  private CertificatePin(byte[] expected) {
    this.expected = expected;
  }

  /** Reads a fingerprint as keytool and OpenSSL print it, with or without the colons. */
  public static CertificatePin parse(String text) {
    String digits = text.strip().replace(":", "");
    if (!digits.matches("\\p{XDigit}{64}")) {
      throw RefusedException.invalid(
          "--pin must be a SHA-256 fingerprint of 64 hexadecimal digits, as 'keytool -list' prints it, not '%s'."
              .formatted(text));
    }
    return new CertificatePin(HexFormat.of().parseHex(digits));
  }

  /** Returns a pin that rejects every certificate. It serves to read a server's fingerprint. */
  static CertificatePin rejectingAll() {
    return new CertificatePin(new byte[0]);
  }

  SSLContext context() {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, new TrustManager[] {this}, null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Returns the fingerprint of the last certificate that did not match. */
  Optional<String> rejected() {
    return Optional.ofNullable(rejected);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    byte[] actual = Hashes.digest(Hashes.SHA_256).digest(chain[0].getEncoded());
    if (!MessageDigest.isEqual(expected, actual)) {
      rejected = FINGERPRINT.formatHex(actual);
      throw new CertificateException("The certificate is not the pinned one.");
    }
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
      throws CertificateException {
    checkServerTrusted(chain, authType);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
      throws CertificateException {
    checkServerTrusted(chain, authType);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    throw new CertificateException("A pin is only for servers.");
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
      throws CertificateException {
    checkClientTrusted(chain, authType);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
      throws CertificateException {
    checkClientTrusted(chain, authType);
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return new X509Certificate[0];
  }
}

package dev.headway.internal.io;

import dev.headway.core.RefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * The certificates that Headway trusts when it calls another Headway process or an LDAP server over
 * TLS.
 */
public final class TrustedCertificates {
  public static final String VARIABLE = "HEADWAY_CA_FILE";

  private TrustedCertificates() {}

  /**
   * Returns a context that trusts the certificates in the file that HEADWAY_CA_FILE names. Empty if
   * that variable is not set.
   */
  public static Optional<SSLContext> trusted() throws IOException {
    String name = fileName();
    return name.isEmpty() ? Optional.empty() : Optional.of(trusting(Path.of(name), VARIABLE));
  }

  /**
   * Returns a context that trusts only the certificates in a PEM file.
   *
   * @param source the setting or the variable that names the file, for the error message
   */
  public static SSLContext trusting(Path file, String source) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
      trusted.load(null, null);
      for (Certificate certificate :
          CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        trusted.setCertificateEntry("certificate " + trusted.size(), certificate);
      }
      if (trusted.size() == 0) {
        throw new CertificateException();
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(trusted);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException e) {
      throw RefusedException.invalid(
          "%s names %s, which holds no PEM certificate.".formatted(source, file));
    }
  }

  /** Explains a failed TLS connection to another Headway process. */
  public static String explain(Throwable failure) {
    return fileName().isEmpty()
        ? "TLS failed. If the server's certificate is self-signed or from a private CA, name its PEM file in %s."
            .formatted(VARIABLE)
        : "TLS failed (%s). The server's certificate must name the host in the URL, and be signed by a certificate in %s, which %s names."
            .formatted(failure.getMessage(), fileName(), VARIABLE);
  }

  private static String fileName() {
    return System.getenv().getOrDefault(VARIABLE, "").strip();
  }
}

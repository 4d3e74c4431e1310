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
import java.util.List;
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
    return trusting(read(file, source));
  }

  /**
   * Reads the certificates in a PEM file. The source is the setting or the variable that names the
   * file.
   */
  public static List<Certificate> read(Path file, String source) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw RefusedException.invalid("%s names %s, which is not a file.".formatted(source, file));
    }
    try (InputStream in = Files.newInputStream(file)) {
      List<Certificate> certificates =
          List.copyOf(CertificateFactory.getInstance("X.509").generateCertificates(in));
      if (certificates.isEmpty()) {
        throw new CertificateException();
      }
      return certificates;
    } catch (CertificateException e) {
      throw RefusedException.invalid(
          "%s names %s, which holds no PEM certificate.".formatted(source, file));
    }
  }

  /** Returns a context that trusts only the given certificates. */
  public static SSLContext trusting(List<Certificate> certificates) throws IOException {
    try {
      KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
      trusted.load(null, null);
      for (Certificate certificate : certificates) {
        trusted.setCertificateEntry("certificate " + trusted.size(), certificate);
      }

      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(trusted);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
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

package dev.headway.core;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Whom Headway trusts when it calls a server of its own over TLS. */
public final class Certificates {
  public static final String VARIABLE = "HEADWAY_CA_FILE";

  private Certificates() {}

  /** Those in the file that the variable names, if it is set. */
  public static Optional<SSLContext> trusted() throws IOException {
    String name = System.getenv().getOrDefault(VARIABLE, "").strip();
    if (name.isEmpty()) {
      return Optional.empty();
    }
    try (InputStream in = Files.newInputStream(Path.of(name))) {
      KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
      trusted.load(null, null);
      for (Certificate certificate :
          CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        trusted.setCertificateEntry("certificate " + trusted.size(), certificate);
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(trusted);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return Optional.of(context);
    } catch (GeneralSecurityException e) {
      throw RefusedException.invalid(
          "%s names %s, which holds no PEM certificate.".formatted(VARIABLE, name));
    }
  }
}

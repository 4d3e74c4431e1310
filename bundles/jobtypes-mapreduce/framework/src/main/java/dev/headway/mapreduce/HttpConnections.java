package dev.headway.mapreduce;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Opens authenticated HTTP connections to Headway's servers and workers. */
public final class HttpConnections {
  private static final int TIMEOUT_MILLIS = 10_000;
  private static @Nullable SSLSocketFactory socketFactory;

  private HttpConnections() {}

  public static HttpURLConnection open(String url, String token) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
    String certificates = System.getenv().getOrDefault("HEADWAY_CA_FILE", "");
    if (connection instanceof HttpsURLConnection && !certificates.isEmpty()) {
      ((HttpsURLConnection) connection).setSSLSocketFactory(socketFactoryFor(certificates));
    }
    connection.setRequestProperty("Authorization", "Bearer " + token);
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout(TIMEOUT_MILLIS);
    connection.setReadTimeout(TIMEOUT_MILLIS);
    return connection;
  }

  private static synchronized SSLSocketFactory socketFactoryFor(String file) throws IOException {
    if (socketFactory == null) {
      try (InputStream pem = new FileInputStream(file)) {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (Certificate certificate :
            CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
          store.setCertificateEntry("c" + store.size(), certificate);
        }
        TrustManagerFactory trust =
            TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        socketFactory = context.getSocketFactory();
      } catch (GeneralSecurityException e) {
        throw new IOException("HEADWAY_CA_FILE must name a PEM file of certificates.", e);
      }
    }
    return socketFactory;
  }
}

package dev.headway.http;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.settings.ServerSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Collections;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.HostPort;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Listens on the process's single HTTP port, with or without TLS. */
public final class HttpListener {
  /** A GET can carry a long list of disabled jobs. */
  private static final int MAX_HEADER_BYTES = 64 * 1024;

  private static final int DEFAULT_TLS_PORT = 8443;

  private final Server jetty;
  private final boolean isSecure;
  private final Optional<String> advertised;
  private final ServerConnector connector;

  /** Binds the port at once, so that a port in use is reported before anything else starts. */
  public HttpListener(Settings settings, Handler handler) {
    advertised = ServerSettings.ADVERTISED_URL.from(settings);
    QueuedThreadPool threads = new QueuedThreadPool(200, 4);
    threads.setName("web");
    jetty = new Server(threads);
    ErrorHandler errors = new ErrorHandler();
    errors.setShowStacks(false);
    errors.setShowCauses(false);
    jetty.setErrorHandler(errors);
    jetty.setHandler(handler);

    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    http.setRequestHeaderSize(MAX_HEADER_BYTES);
    // The cache takes 100 KB for each connection, and every worker keeps one or two open.
    http.setHeaderCacheSize(0);
    // A job's name can contain any character. Allowing these is safe because no request path is
    // used as a file path.
    http.setUriCompliance(
        UriCompliance.DEFAULT.with(
            "NAMES",
            UriCompliance.Violation.AMBIGUOUS_PATH_SEPARATOR,
            UriCompliance.Violation.AMBIGUOUS_PATH_ENCODING,
            UriCompliance.Violation.SUSPICIOUS_PATH_CHARACTERS));
    isSecure = ServerSettings.USE_TLS.from(settings);
    if (isSecure) {
      // Sites that come from Azkaban often have a self-signed certificate that names no host.
      http.addCustomizer(new SecureRequestCustomizer(false));
    }
    connector =
        isSecure
            ? new ServerConnector(jetty, tls(settings), new HttpConnectionFactory(http))
            : new ServerConnector(jetty, new HttpConnectionFactory(http));
    connector.setHost(ServerSettings.BIND.from(settings));
    connector.setPort(
        isSecure && !ServerSettings.PORT.isSetIn(settings)
            ? DEFAULT_TLS_PORT
            : ServerSettings.PORT.from(settings));
    // After a restart, all the workers connect at once.
    connector.setAcceptQueueSize(4096);
    connector.addBean(new ConnectionLimiter());
    jetty.addConnector(connector);
    try {
      connector.open();
    } catch (IOException | IllegalArgumentException e) {
      throw RefusedException.unavailable(
          "Headway cannot listen on port %d of %s (%s). Choose another with --port or --bind."
              .formatted(
                  connector.getPort(),
                  connector.getHost(),
                  requireNonNullElse(
                      ExceptionUtils.getRootCause(e).getMessage(), "no such address")),
          e);
    }
  }

  public void start() throws Exception {
    jetty.start();
  }

  public void stop() throws Exception {
    jetty.stop();
  }

  public URI url() {
    return urlAt(connector.getHost());
  }

  public URI advertisedUrl() {
    try {
      return advertised.isPresent()
          ? new URI(advertised.get())
          : urlAt(
              InetAddress.getByName(connector.getHost()).isAnyLocalAddress()
                  ? InetAddress.getLocalHost().getHostName()
                  : connector.getHost());
    } catch (UnknownHostException | URISyntaxException e) {
      throw RefusedException.invalid(
          "Set headway.advertised.url to the URL at which other machines reach this one: "
              + e.getMessage());
    }
  }

  private URI urlAt(String host) {
    return URI.create(
        (isSecure ? "https://" : "http://")
            + HostPort.normalizeHost(host)
            + ":"
            + connector.getLocalPort()
            + "/");
  }

  /**
   * The key is loaded here as a test, because Jetty would report a wrong password only with a stack
   * trace.
   */
  private static SslContextFactory.Server tls(Settings settings) {
    Path file =
        ServerSettings.KEY_STORE
            .from(settings)
            .orElseThrow(
                () ->
                    RefusedException.invalid(
                        "The setting jetty.use.ssl needs jetty.keystore beside it."));
    String password = ServerSettings.KEY_STORE_PASSWORD.from(settings).orElse("");
    String keyPassword = ServerSettings.KEY_PASSWORD.from(settings).orElse(password);
    try {
      KeyStore keys = KeyStore.getInstance(file.toFile(), password.toCharArray());
      boolean hasKey = false;
      for (String alias : Collections.list(keys.aliases())) {
        hasKey |= keys.getKey(alias, keyPassword.toCharArray()) != null;
      }
      if (!hasKey) {
        throw new IOException("it holds no private key");
      }
      SslContextFactory.Server tls = new SslContextFactory.Server();
      tls.setKeyStore(keys);
      tls.setKeyManagerPassword(keyPassword);
      return tls;
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw RefusedException.invalid(
          "The key store %s cannot be used: %s. Check jetty.keystore, jetty.password and jetty.keypassword."
              .formatted(file, e.getMessage()));
    }
  }
}

package dev.headway.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.Durations;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.NoRouteToHostException;
import java.net.ProxySelector;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.impl.routing.SystemDefaultRoutePlanner;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.ssl.SSLContexts;
import org.apache.hc.core5.util.Timeout;

/**
 * Sends one HTTP request to addresses that have already been checked. It uses Apache's client,
 * because the JDK's client always resolves the host itself.
 */
final class PinnedHttpTransport {
  private static final Http1Config LIMITS =
      Http1Config.custom().setMaxLineLength(64 << 10).setMaxHeaderCount(200).build();

  private PinnedHttpTransport() {}

  /** Sends the request. Only the start of the reply's body is read, because it could be endless. */
  static HttpAnswer send(
      HttpUriRequestBase request,
      List<InetAddress> addresses,
      Duration requestTimeout,
      int maxBodyBytes)
      throws IOException {
    HttpHost target = new HttpHost(request.getScheme(), request.getAuthority());
    CompletableFuture<Void> deadline =
        CompletableFuture.runAsync(
            request::cancel,
            CompletableFuture.delayedExecutor(
                requestTimeout.toMillis(), TimeUnit.MILLISECONDS, Runnable::run));
    try (CloseableHttpClient client = client(target, addresses, requestTimeout)) {
      ClassicHttpResponse response = client.executeOpen(target, request, null);
      HttpAnswer answer =
          new HttpAnswer(
              response.getCode(),
              Optional.ofNullable(response.getFirstHeader("Retry-After")).map(Header::getValue),
              startOfBody(response, maxBodyBytes));
      request.cancel();
      return answer;
    } catch (IOException e) {
      if (request.isCancelled() || e instanceof SocketTimeoutException) {
        throw new IOException(
            "The receiver did not answer within " + Durations.format(requestTimeout) + ".", e);
      }
      if (e instanceof ConnectException
          || e instanceof NoRouteToHostException
          || e instanceof UnknownHostException) {
        throw new IOException("The receiver could not be reached.", e);
      }
      throw e;
    } finally {
      deadline.cancel(false);
    }
  }

  /**
   * The receiver has already given its status, so a body that breaks off must not cause a second
   * delivery.
   */
  private static String startOfBody(ClassicHttpResponse response, int maxBytes) {
    try {
      return response.getEntity() == null
          ? ""
          : new String(response.getEntity().getContent().readNBytes(maxBytes), UTF_8);
    } catch (IOException e) {
      return "";
    }
  }

  private static CloseableHttpClient client(
      HttpHost target, List<InetAddress> addresses, Duration requestTimeout) {
    Timeout timeout = Timeout.of(requestTimeout);
    return HttpClients.custom()
        .setConnectionManager(
            PoolingHttpClientConnectionManagerBuilder.create()
                .setDnsResolver(new PinnedDnsResolver(target.getHostName(), addresses))
                .setTlsSocketStrategy(
                    new DefaultClientTlsStrategy(
                        SSLContexts.createSystemDefault(),
                        HostnameVerificationPolicy.BUILTIN,
                        null))
                .setConnectionFactory(
                    ManagedHttpClientConnectionFactory.builder().http1Config(LIMITS).build())
                .setDefaultConnectionConfig(
                    ConnectionConfig.custom()
                        .setConnectTimeout(timeout)
                        .setSocketTimeout(timeout)
                        .build())
                .build())
        .setRoutePlanner(new SystemDefaultRoutePlanner(ProxySelector.getDefault()))
        .setUserAgent("Headway")
        .disableRedirectHandling()
        .disableAutomaticRetries()
        .disableContentCompression()
        .disableCookieManagement()
        .build();
  }

  private static final class PinnedDnsResolver extends SystemDefaultDnsResolver {
    private final String target;
    private final List<InetAddress> addresses;

    PinnedDnsResolver(String target, List<InetAddress> addresses) {
      this.target = target;
      this.addresses = addresses;
    }

    private static String bare(String host) {
      return host.replaceAll("[\\[\\]]", "");
    }

    /** Any other host is the proxy that Java's system properties name. */
    @Override
    public InetAddress[] resolve(String host) throws UnknownHostException {
      if (!bare(host).equalsIgnoreCase(bare(target))) {
        return super.resolve(host);
      }
      if (addresses.isEmpty()) {
        throw new UnknownHostException(host);
      }
      return addresses.toArray(InetAddress[]::new);
    }
  }
}

package dev.headway.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonParser;
import dev.headway.core.RefusedException;
import dev.headway.internal.io.Hashes;
import dev.headway.internal.io.TrustedCertificates;
import dev.headway.internal.worker.Heartbeat;
import dev.headway.internal.worker.HeartbeatReply;
import dev.headway.internal.worker.InterTrackerProtocol;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import org.apache.commons.io.input.ProxyInputStream;
import org.eclipse.jetty.http.HttpStatus;

/**
 * The worker's HTTP client for the JobTracker. Any failure to get an answer is reported as a {@link
 * RefusedException}.
 */
public final class TrackerClient implements InterTrackerProtocol {
  /**
   * How long a server may take to reply before the client switches to another. It is shorter than
   * the time after which the worker sends its next heartbeat, so that heartbeat goes to the other
   * server.
   */
  private static final Duration FAILOVER_TIMEOUT = MAX_POLL.plusMillis(2500);

  /**
   * The timeout of the request itself. It is longer, so that a heartbeat with a lot of log text has
   * time to arrive.
   */
  private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(60);

  private final HttpClient client;
  private final String authorization;
  private final Supplier<TrackerAddresses> addresses;

  private WireProtocol.JobTypeOffer offer = WireProtocol.JobTypeOffer.NONE;
  private String offerHash = "";
  private volatile String acceptedHash = "";

  TrackerClient(HttpClient client, String token, Supplier<TrackerAddresses> addresses) {
    this.client = client;
    this.authorization = WireProtocol.BEARER + token;
    this.addresses = addresses;
  }

  public static TrackerClient of(HttpClient client, String token, List<String> urls) {
    TrackerAddresses addresses = new TrackerAddresses(urls);
    return new TrackerClient(client, token, () -> addresses);
  }

  @Override
  public CompletableFuture<HeartbeatReply> heartbeat(Heartbeat heartbeat) {
    return send(heartbeat, hashOf(WireProtocol.JobTypeOffer.of(heartbeat)), 2);
  }

  private synchronized String hashOf(WireProtocol.JobTypeOffer latest) {
    if (offerHash.isEmpty() || !latest.equals(offer)) {
      offer = latest;
      offerHash = Hashes.of(WireProtocol.GSON.toJson(latest));
    }
    return offerHash;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The inner future is returned through thenCompose.
  private CompletableFuture<HeartbeatReply> send(Heartbeat heartbeat, String hash, int triesLeft) {
    TrackerAddresses servers = addresses.get();
    String url = servers.current();
    WireProtocol.HeartbeatRequest request =
        new WireProtocol.HeartbeatRequest(
            WireProtocol.JobTypeOffer.NONE.into(heartbeat),
            hash,
            hash.equals(acceptedHash) ? null : WireProtocol.JobTypeOffer.of(heartbeat));
    CompletableFuture<HttpResponse<String>> sent =
        client.sendAsync(
            request(url, WireProtocol.HEARTBEAT)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(WireProtocol.toJson(request)))
                .build(),
            HttpResponse.BodyHandlers.ofString(UTF_8));
    var unused =
        sent.copy()
            .orTimeout(FAILOVER_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
            .whenComplete(
                (response, failure) -> {
                  if (failure instanceof TimeoutException) {
                    servers.failed(url, Optional.empty());
                  }
                });
    return sent.handle(
            (response, failure) -> {
              if (failure != null) {
                servers.failed(url, Optional.empty());
                throw unreachable(url, requireNonNullElse(failure.getCause(), failure));
              }
              acceptedHash = response.statusCode() == HttpStatus.OK_200 ? hash : "";
              if (response.statusCode() == HttpStatus.OK_200) {
                return CompletableFuture.completedFuture(WireProtocol.readReply(response.body()));
              }
              if ((response.statusCode() == WireProtocol.UNKNOWN_OFFER
                      || servers.failed(url, response.headers().firstValue(WireProtocol.LEADER)))
                  && triesLeft > 0) {
                return send(heartbeat, hash, triesLeft - 1);
              }
              throw RefusedException.unavailable(
                  url + " answered " + response.statusCode() + ". " + errorIn(response.body()),
                  null);
            })
        .thenCompose(reply -> reply);
  }

  private HttpRequest.Builder request(String url, String path) {
    return HttpRequest.newBuilder(URI.create(url + path))
        .timeout(REQUEST_TIMEOUT)
        .header("Authorization", authorization);
  }

  private static String errorIn(String body) {
    try {
      return Optional.ofNullable(JsonParser.parseString(body).getAsJsonObject().get("error"))
          .orElseThrow()
          .getAsString();
    } catch (RuntimeException notOurs) {
      return "It does not seem to be a Headway server.";
    }
  }

  private static RefusedException unreachable(String url, Throwable failure) {
    String why =
        failure instanceof SSLException
            ? TrustedCertificates.explain(failure)
            : requireNonNullElse(failure.getMessage(), "Is it running?");
    return RefusedException.unavailable("Cannot reach " + url + ". " + why, null);
  }

  @Override
  public String storeParcel(Path zip) throws IOException {
    String url = addresses.get().current();
    HttpRequest request =
        request(url, WireProtocol.PARCELS)
            .timeout(REQUEST_TIMEOUT.plusSeconds(Files.size(zip) >> 20))
            .POST(HttpRequest.BodyPublishers.ofFile(zip))
            .build();
    HttpResponse<String> response;
    try {
      response = client.send(request, HttpResponse.BodyHandlers.ofString(UTF_8));
    } catch (IOException e) {
      throw unreachable(url, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw unreachable(url, e);
    }
    if (response.statusCode() == HttpStatus.OK_200) {
      return response.body();
    }
    throw response.statusCode() == HttpStatus.PAYLOAD_TOO_LARGE_413
        ? RefusedException.invalid(errorIn(response.body()))
        : RefusedException.unavailable(errorIn(response.body()), null);
  }

  /**
   * Downloads an archive with HttpURLConnection, because HttpClient cannot time out on a body that
   * stops arriving.
   */
  @Override
  public InputStream openArchive(String hash) throws IOException {
    String url = addresses.get().current();
    HttpURLConnection connection =
        (HttpURLConnection) URI.create(url + WireProtocol.ARCHIVES + hash).toURL().openConnection();
    if (connection instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(client.sslContext().getSocketFactory());
    }
    connection.setRequestProperty("Authorization", authorization);
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout((int) FAILOVER_TIMEOUT.toMillis());
    connection.setReadTimeout((int) FAILOVER_TIMEOUT.multipliedBy(2).toMillis());
    try {
      return new Download(connection.getInputStream(), url, hash);
    } catch (FileNotFoundException e) {
      throw new NoSuchFileException(hash, null, "the server has no such archive");
    } catch (IOException e) {
      throw unreachable(url, e);
    }
  }

  /**
   * The stream of a download. It reports a network error differently from an error of the worker's
   * disk, and verifies the content's hash at the end.
   */
  private static final class Download extends ProxyInputStream {
    private final String url;
    private final String hash;
    private final MessageDigest digest;
    private boolean isChecked;

    Download(InputStream body, String url, String hash) {
      this(
          new DigestInputStream(body, Hashes.digest(Hashes.algorithmOf(hash).orElseThrow())),
          url,
          hash);
    }

    private Download(DigestInputStream body, String url, String hash) {
      super(body);
      this.url = url;
      this.hash = hash;
      this.digest = body.getMessageDigest();
    }

    @Override
    protected void afterRead(int count) {
      if (count < 0 && !isChecked && !HexFormat.of().formatHex(digest.digest()).equals(hash)) {
        throw RefusedException.invalid("the archive from " + url + " does not match its hash");
      }
      isChecked |= count < 0;
    }

    @Override
    protected void handleIOException(IOException failure) {
      throw unreachable(url, failure);
    }
  }
}

package dev.headway.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.headway.core.Settings;
import dev.headway.core.notice.UndeliverableException;
import dev.headway.testing.SelfSignedCertificate;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CallbackClientTest {
  private static final String LOCAL_HOSTS = "headway.callback.local.hosts";

  private final List<String> received = new CopyOnWriteArrayList<>();
  private HttpServer server;
  private String address;

  /** Answers with the status that the path names. */
  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          received.add(
              exchange.getRequestMethod()
                  + " "
                  + exchange.getRequestHeaders().getFirst("Authorization")
                  + " "
                  + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          exchange.getResponseHeaders().add("Location", "/200");
          exchange.sendResponseHeaders(
              Integer.parseInt(exchange.getRequestURI().getPath().substring(1)), -1);
          exchange.close();
        });
    server.start();
    address = "127.0.0.1:" + server.getAddress().getPort();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private static Settings settings(Map<String, String> values) {
    return new Settings(Path.of("home"), Path.of("home"), false, Clock.systemUTC(), values);
  }

  private static CallbackClient newClient(Map<String, String> more) {
    Map<String, String> values = new HashMap<>(more);
    values.put(LOCAL_HOSTS, "127.0.0.1");
    return new CallbackClient(settings(values));
  }

  @Test
  void sendsTheBodyAndALoginFromTheUrl() throws Exception {
    newClient(Map.of())
        .send("POST", "http://ann:pw@" + address + "/204", Map.of("Host", "ignored"), "é");
    assertThat(received).containsExactly("POST Basic YW5uOnB3 é");
  }

  @ParameterizedTest
  @CsvSource({"302, false", "404, false", "429, true", "503, true"})
  void onlyATransientFailureIsRetried(int status, boolean isTransient) {
    assertThatThrownBy(
            () -> newClient(Map.of()).send("GET", "http://" + address + "/" + status, Map.of(), ""))
        .isInstanceOf(isTransient ? IOException.class : UndeliverableException.class)
        .hasMessageContaining("answered " + status);
    assertThat(received).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({
    "127.0.0.1, 1",
    "'other.invalid, 127.0.0.1:PORT', 1",
    "*.0.0.1, 1",
    "127.0.0.1:1, 0",
    "27.0.0.1, 0",
    "user.invalid, 0"
  })
  void reachesOnlyTheHostsThatTheSiteAllows(String hosts, int arrivals) throws Exception {
    CallbackClient callbackClient =
        newClient(
            Map.of(
                "headway.callback.hosts",
                hosts.replace("PORT", "" + server.getAddress().getPort())));
    try {
      callbackClient.send("GET", "http://user.invalid@" + address + "/200", Map.of(), "");
    } catch (UndeliverableException refusal) {
      assertThat(refusal).hasMessageContaining("headway.callback.hosts");
    }
    assertThat(received).hasSize(arrivals);
  }

  @ParameterizedTest
  @CsvSource({
    "file:///hush, x",
    "http://ADDRESS/200?hush hush, x",
    "http://ADDRESS/200, 'hush\r\nMore: x'"
  })
  void whatIsMalformedIsRefusedWithoutBeingRepeated(String url, String header) {
    assertThatThrownBy(
            () ->
                newClient(Map.of())
                    .send("GET", url.replace("ADDRESS", address), Map.of("Key", header), ""))
        .isInstanceOf(UndeliverableException.class)
        .hasMessageNotContaining("hush");
    assertThat(received).isEmpty();
  }

  @Test
  void aReceiverThatNeverAnswersIsGivenUp() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(
              () ->
                  newClient(Map.of("headway.callback.timeout", "200ms"))
                      .send("GET", "http://127.0.0.1:" + silent.getLocalPort(), Map.of(), ""))
          .hasMessageContaining("within 200ms");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"127.0.0.1", "LOCALHOST", "[::1]", "[::ffff:127.0.0.1]", "2130706433"})
  void byDefaultNothingGoesToTheServersOwnMachine(String host) {
    String url = "http://" + address.replace("127.0.0.1", host) + "/200";
    assertThatThrownBy(() -> new CallbackClient(settings(Map.of())).send("GET", url, Map.of(), ""))
        .isInstanceOf(UndeliverableException.class)
        .hasMessageContaining(LOCAL_HOSTS);
    assertThat(received).isEmpty();
  }

  @Test
  void aNameIsRefusedIfAnyOfItsAddressesIsLocalAndAnotherPortIsNotAllowedWithIt() {
    DestinationPolicy destinationPolicy =
        new DestinationPolicy(
            settings(Map.of(LOCAL_HOSTS, "hooks.invalid:81")),
            host ->
                new InetAddress[] {
                  InetAddress.getByName("192.0.2.1"), InetAddress.getLoopbackAddress()
                });
    assertThatThrownBy(() -> destinationPolicy.addressesOf(URI.create("http://hooks.invalid/")))
        .hasMessageContaining(LOCAL_HOSTS);
  }

  @Test
  void aRequestGoesToTheAddressThatWasCheckedWithNoSecondLookUp() throws Exception {
    List<String> asked = new ArrayList<>();
    CallbackClient callbackClient =
        new CallbackClient(
            settings(Map.of(LOCAL_HOSTS, "localhost")),
            host -> {
              asked.add(host);
              return new InetAddress[] {InetAddress.getByName("127.0.0.2")};
            });
    // The receiver listens on the address that the system resolves the name to, so a second look-up
    // would have reached it.
    assertThatThrownBy(
            () ->
                callbackClient.send(
                    "GET",
                    "http://" + address.replace("127.0.0.1", "localhost") + "/200",
                    Map.of(),
                    ""))
        .hasMessageContaining("could not be reached");
    assertThat(asked).containsExactly("localhost");
    assertThat(received).isEmpty();
  }

  @Test
  void aNameThatWasUnknownIsNotLookedUpAgain() {
    CallbackClient callbackClient =
        new CallbackClient(
            settings(Map.of()),
            host -> {
              throw new UnknownHostException(host);
            });
    for (String host : List.of("localhost", "127.0.0.1", "[::ffff:127.0.0.1]")) {
      assertThatThrownBy(
              () ->
                  callbackClient.send(
                      "GET", "http://" + address.replace("127.0.0.1", host) + "/200", Map.of(), ""))
          .hasMessageContaining("could not be reached");
    }
    assertThat(received).isEmpty();
  }

  @Test
  void theSitesOwnWebhookMayBeLocalAndOpensNoOtherPath() throws Exception {
    String url = "http://" + address + "/200";
    CallbackClient callbackClient =
        new CallbackClient(settings(Map.of("headway.notify.webhook", url)));
    callbackClient.send("POST", url, Map.of(), "");
    assertThatThrownBy(() -> callbackClient.send("POST", url.replace("/200", "/204"), Map.of(), ""))
        .hasMessageContaining(LOCAL_HOSTS);
    assertThat(received).hasSize(1);
  }

  @Test
  void httpsNeedsACertificateThatIsTrustedAndForTheHost(@TempDir Path folder) throws Exception {
    SSLContext tls = SelfSignedCertificate.create(folder, "dns:hooks.invalid").context();
    HttpsServer secure =
        HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    secure.setHttpsConfigurator(new HttpsConfigurator(tls));
    secure.createContext(
        "/",
        exchange -> {
          received.add(exchange.getRequestURI().toString());
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    secure.start();
    CallbackClient callbackClient =
        new CallbackClient(
            settings(Map.of(LOCAL_HOSTS, "*.invalid")),
            host -> new InetAddress[] {InetAddress.getLoopbackAddress()});
    String url = "https://hooks.invalid:" + secure.getAddress().getPort() + "/a%2Fb?c=d%20e";
    SSLContext usual = SSLContext.getDefault();
    try {
      assertThatThrownBy(() -> callbackClient.send("GET", url, Map.of(), ""))
          .isInstanceOf(SSLException.class);
      SSLContext.setDefault(tls);
      assertThatThrownBy(
              () -> callbackClient.send("GET", url.replace("hooks", "other"), Map.of(), ""))
          .isInstanceOf(SSLException.class);
      callbackClient.send("GET", url, Map.of(), "");
    } finally {
      SSLContext.setDefault(usual);
      secure.stop(0);
    }
    assertThat(received).containsExactly("/a%2Fb?c=d%20e");
  }
}

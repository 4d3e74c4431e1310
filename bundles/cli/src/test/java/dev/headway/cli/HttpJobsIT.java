package dev.headway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import dev.headway.internal.secret.Masks;
import dev.headway.testing.Postgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The type http, against a server of the test's own. */
class HttpJobsIT extends JobTypeFixture {
  private static final String AWKWARD = "a/b?c=d&e #\"é\" %20";

  /** A request as the server got it. */
  private record Received(String method, URI target, Headers headers, String body) {}

  private final Map<String, Received> received = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private HttpServer site;
  private HttpServer otherSite;

  @BeforeAll
  void startSites() throws IOException {
    site = newSite();
    otherSite = newSite();
  }

  @AfterAll
  void stopSites() {
    site.stop(0);
    otherSite.stop(0);
    threads.shutdownNow();
  }

  private HttpServer newSite() throws IOException {
    HttpServer created =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    created.setExecutor(threads);
    created.start();
    return created;
  }

  private static String urlOf(HttpServer host) {
    return "http://127.0.0.1:" + host.getAddress().getPort();
  }

  /**
   * Answers the requests below the path, and returns its URL. With the status 0 they get no answer.
   */
  private String serve(HttpServer host, String path, int status, String body, String... header) {
    host.createContext(
        path,
        exchange -> {
          received.put(
              path,
              new Received(
                  exchange.getRequestMethod(),
                  exchange.getRequestURI(),
                  exchange.getRequestHeaders(),
                  new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
          if (status > 0) {
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            if (header.length > 0) {
              exchange.getResponseHeaders().set(header[0], header[1]);
            }
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
            exchange.close();
          }
        });
    return urlOf(host) + path;
  }

  @Test
  void valuesStayTextInTheUrlAndTheBody() throws Exception {
    String url = serve(site, "/text", 201, "{}");
    admin.ends(
        start(
            job(
                "http",
                "value=" + AWKWARD,
                "n=7",
                "url=" + url + "/${value}?first=${value}",
                "query.second=${value}",
                "method=put",
                "header.X-Run=run ${n}",
                "body={\"text\": \"${value}\", \"n\": ${n}}"),
            "a"),
        "SUCCEEDED");
    Received request = received.get("/text");
    String encoded = "a%2Fb%3Fc%3Dd%26e%20%23%22%C3%A9%22%20%2520";

    assertThat(request.method() + " " + request.target())
        .isEqualTo("PUT /text/" + encoded + "?first=" + encoded + "&second=" + encoded);
    assertThat(request.headers().getFirst("X-Run")).isEqualTo("run 7");
    assertThat(request.headers().getFirst("Content-Type")).isEqualTo("application/json");
    assertThat(JsonParser.parseString(request.body()).getAsJsonObject().asMap())
        .isEqualTo(Map.of("text", new JsonPrimitive(AWKWARD), "n", new JsonPrimitive(7)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      header.X-A=${v}         | a\\r\\nX-B: b   | has a line break
      body={"n": ${v}}        | 1, "admin": 1   | outside quotes
      body={"n": ${v}}        | {}, "admin": {} | outside quotes
      url=BASE/items/${v}     | ..              | as a part of its path
      url=BASE/items/${v}     | ''              | as a part of its path
      url=http://${v}/        | a@127.0.0.1     | in the place of a host
      """)
  void aValueThatWouldChangeTheRequestIsNotSent(String property, String value, String reason)
      throws Exception {
    String path = "/" + UUID.randomUUID();
    String url = serve(site, path, 200, "{}");

    assertThat(
            failure(
                start(
                    job(
                        "http",
                        "v=" + value,
                        property.replace("BASE", url),
                        property.startsWith("url") ? "" : "url=" + url),
                    "a")))
        .contains(reason);
    assertThat(received).doesNotContainKey(path);
  }

  @Test
  void theMembersOfAReplyAreOutputsThatChangeNoSettingAndAreNotSubstituted() throws Exception {
    String url =
        serve(
            site,
            "/outputs",
            200,
            "{\"id\": 12345678901234567890, \"owner\": {\"name\": \"${secret.key} $(1+1)\"}, \"env.PLANTED\": \"yes\", \"working.dir\": \"/\"}");
    String run =
        start(
            job("http", "url=" + url)
                .job(
                    "b",
                    "echo \"<$TEXT> <$PLANTED>\"",
                    "dependencies=a",
                    "env.TEXT=${id} ${owner.name} ${http.status}"),
            "b");

    assertThat(admin.log(admin.ends(run, "SUCCEEDED"), "b"))
        .contains("<12345678901234567890 ${secret.key} $(1+1) 200> <>");
  }

  @Test
  void onlyAnExpectedStatusWithAWholeReplySucceeds() throws Exception {
    String missing = serve(site, "/missing", 404, "{\"error\": \"no such day\"}");

    assertThat(failure(start(job("http", "url=" + missing), "a")))
        .contains("answered 404, and 2xx was expected.", "no such day");
    admin.ends(start(job("http", "url=" + missing, "expected.status=200, 404"), "a"), "SUCCEEDED");
    assertThat(failure(start(job("http", "url=" + serve(site, "/cut", 200, "{\"a\": ")), "a")))
        .contains("not valid JSON");
    assertThat(failure(start(job("http", "url=http://127.0.0.1:" + Postgres.freePort()), "a")))
        .contains("nothing accepts connections there");
  }

  @Test
  void aConnectionsCredentialsGoOnlyToItsServer() throws Exception {
    String elsewhere = serve(otherSite, "/file", 200, "a,b\n", "Content-Type", "text/csv");
    serve(site, "/api/moved", 302, "", "Location", elsewhere);
    String project =
        admin.newProject(
            job("http", "connection=api", "url=moved", "response.file=in/a.csv")
                .job("b", "cat in/a.csv", "dependencies=a")
                .file(
                    "c.job",
                    "type=http\nconnection=api\nurl=" + serve(otherSite, "/never", 200, "{}")));
    admin.send(
        "PATCH",
        "/connections/api",
        "{'url': '%s/api', 'password': 'the-token', 'projects': ['%s']}"
            .formatted(urlOf(site), project));
    String run = admin.ends(admin.submit(project, "b", "{}"), "SUCCEEDED");

    assertThat(admin.log(run, "b")).contains("a,b");
    assertThat(admin.log(run, "a")).doesNotContain("the-token");
    assertThat(received.get("/api/moved").headers().getFirst("Authorization"))
        .isEqualTo("Bearer the-token");
    assertThat(received.get("/file").headers().getFirst("Authorization")).isNull();
    assertThat(
            admin.job(admin.ends(admin.submit(project, "c", "{}"), "FAILED"), "c").text("reason"))
        .contains("on another server");
    assertThat(received).doesNotContainKey("/never");
  }

  @Test
  void aPostThatIsRedirectedFails() throws Exception {
    String url = serve(site, "/old", 302, "", "Location", serve(site, "/login", 200, "{}"));

    assertThat(failure(start(job("http", "url=" + url, "body=x"), "a")))
        .contains("Only a GET or a HEAD follows a redirect.");
  }

  @Test
  void aSecretThatTheServerEchoesInItsEncodedFormIsMasked() throws Exception {
    String project =
        admin.newProject(
            job(
                "http",
                "url=" + serve(site, "/echo", 400, "bad key very%2Fsecret"),
                "query.key=${secret.key}"));
    admin.put("/projects/" + project + "/secrets/key", "{'value': 'very/secret'}");
    String run = admin.submit(project, "a", "{}");

    assertThat(failure(run) + admin.log(run, "a"))
        .contains("bad key " + Masks.MASK)
        .doesNotContain("very");
  }

  @Test
  void aRequestThatGetsNoAnswerEndsWithItsTimeout() throws Exception {
    assertThat(failure(start(job("http", "url=" + serve(site, "/slow", 0, ""), "timeout=1s"), "a")))
        .contains("timeout of 1s");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      method=GET                                    | needs the property 'url'
      url=example.org/a                             | must start with https://
      url=https://example.org;method=FETCH          | Write GET
      url=https://example.org;expected.status=ok    | Write statuses
      url=https://example.org;headers.Accept=a      | headers.Accept
      url=https://example.org;body=a;body.file=b    | body.file
      """)
  void aMistakeIsRefusedAtUpload(String properties, String message) throws Exception {
    assertThat(refusal(job("http", properties.split(";")))).contains(message);
  }
}

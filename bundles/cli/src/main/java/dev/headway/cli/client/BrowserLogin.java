package dev.headway.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.sun.net.httpserver.HttpServer;
import dev.headway.cli.context.CliContext;
import dev.headway.core.Durations;
import dev.headway.core.RefusedException;
import dev.headway.internal.user.SingleSignOn;
import dev.headway.runtime.ServerUrls;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Logs in through the server's provider of single sign-on. The browser brings back a code, which is
 * of no use without this process's secret.
 */
public final class BrowserLogin {
  private static final Duration TIMEOUT = Duration.ofMinutes(5);
  private static final Pattern CODE = Pattern.compile("[\\w-]{43}");

  private final String server;
  private final CliContext context;
  private final PrintWriter messages;
  private final HttpTransport transport;

  public BrowserLogin(String server, CliContext context, PrintWriter messages) throws IOException {
    this.server = server;
    this.context = context;
    this.messages = messages;
    this.transport = new HttpTransport(server);
  }

  /** Asks the server where single sign-on starts. Returns empty if it has none. */
  public Optional<String> signOnUrl() throws InterruptedException {
    return transport
        .exchange(
            transport.request("/api/v1/me").timeout(HttpTransport.TIMEOUT),
            HttpResponse.BodyHandlers.discarding())
        .headers()
        .firstValue(SingleSignOn.HEADER)
        .map(ServerUrls::checked);
  }

  public LoginCredentials.Saved logIn(String signOnUrl, boolean opensBrowser)
      throws IOException, InterruptedException {
    byte[] secret = new byte[32];
    new SecureRandom().nextBytes(secret);
    String verifier = HexFormat.of().formatHex(secret);
    String link = signOnUrl + "?challenge=" + SingleSignOn.challengeOf(verifier);
    boolean canListen = ModuleLayer.boot().findModule("jdk.httpserver").isPresent();
    String code = opensBrowser && canListen ? awaitRedirect(link) : askForCode(link);
    HttpResponse<String> response =
        transport.exchange(
            transport
                .request(SingleSignOn.TOKEN)
                .timeout(HttpTransport.TIMEOUT)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(
                    HttpRequest.BodyPublishers.ofString(
                        ApiClient.query(Map.of("code", code, "verifier", verifier)).substring(1))),
            HttpResponse.BodyHandlers.ofString(UTF_8));
    JsonObject body = transport.parse(response.statusCode(), response.body());
    if (response.statusCode() != HttpURLConnection.HTTP_OK) {
      throw transport.refusal(response.statusCode(), body);
    }
    SingleSignOn.Grant grant = new Gson().fromJson(body, SingleSignOn.Grant.class);
    return new LoginCredentials.Saved(server, grant.user(), grant.tokenId(), grant.token());
  }

  private String askForCode(String link) throws IOException {
    messages.println("Open this link in a browser, and paste the code that it shows:\n" + link);
    messages.flush();
    return (context.terminal().isPresent()
            ? context.readSecret("Code")
            : requireNonNullElse(
                new BufferedReader(new InputStreamReader(context.in(), UTF_8)).readLine(), ""))
        .strip();
  }

  private String awaitRedirect(String link) throws IOException, InterruptedException {
    BlockingQueue<String> codes = new LinkedBlockingQueue<>();
    HttpServer listener =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    listener.createContext(
        "/",
        exchange -> {
          Optional<String> code =
              CODE.matcher(String.valueOf(exchange.getRequestURI().getRawQuery()))
                  .results()
                  .map(MatchResult::group)
                  .findFirst();
          byte[] page =
              (code.isPresent()
                      ? "You can close this page, and go back to the terminal.\n"
                      : "There is nothing here.\n")
                  .getBytes(UTF_8);
          try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "text/plain");
            exchange.sendResponseHeaders(
                code.isPresent() ? HttpURLConnection.HTTP_OK : HttpURLConnection.HTTP_NOT_FOUND,
                page.length);
            exchange.getResponseBody().write(page);
          } finally {
            code.ifPresent(codes::add);
          }
        });
    listener.start();
    try {
      String url = link + "&port=" + listener.getAddress().getPort();
      messages.println(
          "Log in with your browser. If it does not open, use this link on this machine, or --no-browser:\n"
              + url);
      messages.flush();
      open(url);
      return Optional.ofNullable(codes.poll(TIMEOUT.toSeconds(), TimeUnit.SECONDS))
          .orElseThrow(
              () ->
                  RefusedException.unavailable(
                      "The browser did not finish the login within %s."
                          .formatted(Durations.format(TIMEOUT)),
                      null));
    } finally {
      listener.stop(0);
    }
  }

  private void open(String url) {
    String program =
        context
            .variable("BROWSER")
            .orElse(System.getProperty("os.name").startsWith("Mac") ? "open" : "xdg-open");
    try {
      new ProcessBuilder(program, url)
          .redirectErrorStream(true)
          .redirectOutput(ProcessBuilder.Redirect.DISCARD)
          .start();
    } catch (IOException noBrowser) {
      // The link has been printed.
    }
  }
}

package dev.headway.run.platform;

import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.oauth2.sdk.pkce.CodeChallenge;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import dev.headway.internal.user.SingleSignOn;
import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Http;
import dev.headway.testing.server.Rest;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What single sign-on refuses, and whom it lets in as whom. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SignOnChecksIT {
  private static final String CLIENT_SECRET = "a secret that is long enough for HS256";

  private Path folder;
  private FaultyProvider provider;
  private Server server;
  private Rest admin;

  @BeforeAll
  void start(@TempDir Path temporary) throws Exception {
    folder = temporary;
    provider = new FaultyProvider();
    server = new Server(folder).withSettings(settings()).start("--slots", "0");
    admin = server.rest();
  }

  private String[] settings(String... more) {
    return Stream.concat(
            Stream.of(
                "azkaban.webserver.url=https://headway.example.org",
                "headway.oidc.issuer=" + provider.issuer(),
                "headway.oidc.client.id=headway",
                "headway.oidc.client.secret=" + CLIENT_SECRET,
                "headway.oidc.allowed.groups=data",
                "headway.oidc.admin.groups=platform"),
            Stream.of(more))
        .toArray(String[]::new);
  }

  @AfterAll
  void stop() {
    server.close();
    provider.close();
  }

  /** A browser that has been sent to the provider. */
  private final class Visit {
    final Http http;
    final String cookie;
    final Map<String, List<String>> request;

    Visit() throws Exception {
      this(server.http(), "");
    }

    Visit(Http http, String query) throws Exception {
      this.http = http;
      HttpResponse<String> redirect = http.get("/sso/login" + query);
      cookie = redirect.headers().firstValue("Set-Cookie").orElseThrow().split(";", 2)[0];
      request =
          URLUtils.parseParameters(
              URI.create(redirect.headers().firstValue("Location").orElseThrow()).getRawQuery());
    }

    JWTClaimsSet.Builder claims(String name, String... groups) {
      return new JWTClaimsSet.Builder()
          .issuer(provider.issuer())
          .audience("headway")
          .subject("id of " + name)
          .issueTime(Date.from(Instant.now()))
          .expirationTime(Date.from(Instant.now().plusSeconds(600)))
          .claim("nonce", request.get("nonce").get(0))
          .claim("preferred_username", name)
          .claim("groups", List.of(groups));
    }

    HttpResponse<String> returnWithCode(String code) throws Exception {
      return http.get(
          "/sso/callback?state=" + request.get("state").get(0) + "&code=" + code, "Cookie", cookie);
    }

    HttpResponse<String> returnWith(JWTClaimsSet.Builder claims) throws Exception {
      return returnWithCode(provider.codeFor(FaultyProvider.sign(claims.build(), provider.key)));
    }

    HttpResponse<String> returnAs(String name, String... groups) throws Exception {
      return returnWith(claims(name, groups));
    }
  }

  private static Optional<String> session(HttpResponse<String> reply) {
    return reply.headers().allValues("Set-Cookie").stream()
        .filter(cookie -> cookie.startsWith("azkaban.browser.session.id="))
        .map(cookie -> cookie.split(";", 2)[0])
        .findFirst();
  }

  private Rest loggedIn(HttpResponse<String> reply) {
    assertThat(session(reply)).as(reply.body()).isPresent();
    return admin.with("Cookie", session(reply).orElseThrow(), "Sec-Fetch-Site", "same-origin");
  }

  private static void assertRefused(HttpResponse<String> reply, String cause) {
    assertThat(session(reply)).isEmpty();
    assertThat(reply.statusCode()).isGreaterThanOrEqualTo(400);
    assertThat(reply.body()).contains(cause);
  }

  private static int status(Rest user) throws Exception {
    return user.send("GET", "/me", "").status();
  }

  @Test
  void aLoginUsesPkceGetsItsGroupsAndReturnsToItsPage() throws Exception {
    Visit visit = new Visit(server.http(), "?next=/executor%3Fexecid%3D7");

    HttpResponse<String> reply = visit.returnAs("ann", "data", "platform");

    assertThat(
            CodeChallenge.compute(
                    CodeChallengeMethod.S256,
                    new CodeVerifier(provider.lastTokenRequest.get("code_verifier").get(0)))
                .getValue())
        .isEqualTo(visit.request.get("code_challenge").get(0));
    assertThat(reply.headers().firstValue("Location")).contains("/executor?execid=7");
    assertThat(loggedIn(reply).get("/me").body().replaceAll("\\s", ""))
        .contains(
            "\"origin\":\"PROVIDER\",\"rights\":[\"ADMIN\"],\"groups\":[\"data\",\"platform\"]");
    assertThat(
            admin
                .with("Cookie", session(reply).orElseThrow())
                .send(
                    "POST", "/projects", "{'name': 'forged', 'description': 'From another site.'}")
                .status())
        .isEqualTo(403);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"//example.org", "/%5Cexample.org", "https://example.org", "/%09/example.org"})
  void aLoginNeverReturnsToAnotherSite(String next) throws Exception {
    assertThat(
            new Visit(server.http(), "?next=" + next)
                .returnAs("bob", "data")
                .headers()
                .firstValue("Location"))
        .contains("/");
  }

  @Test
  void aWrongIssuerAudienceOrNonceAndAnExpiredTokenAreRefused() throws Exception {
    Visit visit = new Visit();

    assertRefused(
        visit.returnWith(visit.claims("bob", "data").issuer("https://example.org")),
        "Unexpected JWT issuer");
    assertRefused(
        visit.returnWith(visit.claims("bob", "data").audience("other")), "Unexpected JWT audience");
    assertRefused(visit.returnWith(new Visit().claims("bob", "data")), "Unexpected JWT nonce");
    assertRefused(
        visit.returnWith(
            visit.claims("bob", "data").expirationTime(Date.from(Instant.now().minusSeconds(600)))),
        "Expired JWT");
    assertThat(session(visit.returnAs("bob", "data"))).isPresent();
  }

  @Test
  void aTokenThatTheProvidersKeyHasNotSignedIsRefused() throws Exception {
    Visit visit = new Visit();
    JWTClaimsSet claims = visit.claims("bob", "data").build();
    SignedJWT withSecret = new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), claims);
    withSecret.sign(new MACSigner(CLIENT_SECRET));

    assertRefused(
        visit.returnWithCode(
            provider.codeFor(FaultyProvider.sign(claims, FaultyProvider.newKey()))),
        "Invalid signature");
    assertRefused(
        visit.returnWithCode(provider.codeFor(new PlainJWT(claims).serialize())),
        "Signed ID token expected");
    assertRefused(
        visit.returnWithCode(provider.codeFor(withSecret.serialize())),
        "Another algorithm expected");
  }

  @Test
  void aRotatedKeyWorksAtOnceAndTheOldOneNoLonger() throws Exception {
    loggedIn(new Visit().returnAs("bob", "data"));
    Visit late = new Visit();
    String oldCode =
        provider.codeFor(FaultyProvider.sign(late.claims("bob", "data").build(), provider.key));

    provider.key = FaultyProvider.newKey();

    loggedIn(new Visit().returnAs("bob", "data"));
    assertRefused(late.returnWithCode(oldCode), "Invalid signature");
  }

  @Test
  void aCodeWorksOnceAndOnlyInTheBrowserThatAskedForIt() throws Exception {
    Visit visit = new Visit();
    String code =
        provider.codeFor(FaultyProvider.sign(visit.claims("bob", "data").build(), provider.key));

    assertRefused(
        server
            .http()
            .get(
                "/sso/callback?state=" + visit.request.get("state").get(0) + "&code=" + code,
                "Cookie",
                new Visit().cookie),
        "not started in this browser");
    assertRefused(new Visit().returnWithCode(code), "Unexpected JWT nonce");
    loggedIn(visit.returnWithCode(code));
    assertRefused(visit.returnWithCode(code), "already been used");
  }

  @Test
  void theProvidersErrorIsShownAsText() throws Exception {
    Visit visit = new Visit();

    assertRefused(
        visit.returnWithCode("&error=denied&error_description=%3Cb%3Eno"),
        "refused the login: &lt;b&gt;no");
  }

  @Test
  void nobodyTakesOverTheNameOfAnother() throws Exception {
    loggedIn(new Visit().returnAs("carol", "data"));
    Visit visit = new Visit();

    assertRefused(new Visit().returnAs("admin", "platform"), "already has the name admin");
    assertRefused(new Visit().returnAs("Admin", "platform"), "already has the name Admin");
    assertRefused(
        visit.returnWith(visit.claims("carol", "data").subject("someone else")),
        "already has the name carol");
    assertThat(admin.send("PUT", "/users/carol", "{'password': 'long enough'}").status())
        .isEqualTo(409);
    assertThat(status(admin.as("carol", "long enough"))).isEqualTo(401);
    assertThat(status(admin)).isEqualTo(200);
  }

  @Test
  void aUserWhomTheProviderRenamesKeepsTheFirstName() throws Exception {
    loggedIn(new Visit().returnAs("dave", "data"));
    Visit visit = new Visit();

    assertThat(
            loggedIn(visit.returnWith(visit.claims("admin", "data").subject("id of dave")))
                .get("/me")
                .text("name"))
        .isEqualTo("dave");
  }

  @Test
  void aLoginDoesNotPassToALaterUserOfTheUsersFile() throws Exception {
    Rest erin = loggedIn(new Visit().returnAs("erin", "data"));
    Rest token = erin.withNewToken("erin");

    Files.writeString(
        server.home().resolve("conf/azkaban-users.xml"),
        "<azkaban-users><user username='erin' password='local' roles='admin'/><role name='admin' permissions='ADMIN'/></azkaban-users>");

    assertThat(List.of(status(token), status(erin), status(admin.as("erin", "local"))))
        .containsExactly(401, 401, 200);
    assertRefused(new Visit().returnAs("erin", "data"), "already has the name erin");
  }

  @Test
  void aUserInNoAllowedGroupIsRefusedAndLosesEarlierAccess() throws Exception {
    Rest frank = loggedIn(new Visit().returnAs("frank", "data"));
    Rest token = frank.withNewToken("frank");

    assertRefused(
        new Visit().returnAs("frank", "sales", "Platform"),
        "The provider sent the groups Platform, sales.");

    assertThat(List.of(status(frank), status(token))).containsOnly(401);
    loggedIn(new Visit().returnAs("frank", "data"));
    assertThat(status(token)).as("after the user has come back").isEqualTo(401);
  }

  @Test
  void claimsThatTheTokenLacksComeFromUserInfoOfTheSameSubject() throws Exception {
    Visit visit = new Visit();
    JWTClaimsSet.Builder bare =
        visit.claims("grace").claim("groups", null).claim("preferred_username", null);
    provider.userInfo =
        Map.of("sub", "someone else", "preferred_username", "grace", "groups", "data");
    assertRefused(visit.returnWith(bare), "UserInfo endpoint did not give them");

    provider.userInfo =
        Map.of("sub", "id of grace", "preferred_username", "grace", "groups", "data");

    assertThat(loggedIn(visit.returnWith(bare)).get("/me").text("name")).isEqualTo("grace");
  }

  @Test
  void onlyTheProviderCanReportALogout() throws Exception {
    Visit visit = new Visit();
    Rest heidi = loggedIn(visit.returnAs("heidi", "data"));
    JWTClaimsSet logout =
        visit
            .claims("heidi")
            .claim("nonce", null)
            .jwtID("1")
            .claim("events", Map.of("http://schemas.openid.net/event/backchannel-logout", Map.of()))
            .build();

    for (String forged :
        List.of(
            FaultyProvider.sign(logout, FaultyProvider.newKey()),
            FaultyProvider.sign(visit.claims("heidi").build(), provider.key),
            "")) {
      assertThat(
              server
                  .http()
                  .post("/sso/backchannel-logout", Map.of("logout_token", forged))
                  .statusCode())
          .isEqualTo(403);
    }
    assertThat(status(heidi)).isEqualTo(200);
    assertThat(
            server
                .http()
                .post(
                    "/sso/backchannel-logout",
                    Map.of("logout_token", FaultyProvider.sign(logout, provider.key)))
                .statusCode())
        .isEqualTo(200);
    assertThat(status(heidi)).isEqualTo(401);
  }

  @Test
  void theCommandLinesCodeNeedsItsVerifierAndWorksOnce() throws Exception {
    List<Integer> statuses = new ArrayList<>();
    for (List<String> verifiers : List.of(List.of("guessed"), List.of("verifier", "verifier"))) {
      HttpResponse<String> reply =
          new Visit(server.http(), "?port=5000&challenge=" + SingleSignOn.challengeOf("verifier"))
              .returnAs("ivan", "data");
      assertThat(session(reply)).isEmpty();
      String code =
          reply
              .headers()
              .firstValue("Location")
              .orElseThrow()
              .replace("http://127.0.0.1:5000/?code=", "");
      for (String verifier : verifiers) {
        statuses.add(
            server
                .http()
                .post("/sso/token", Map.of("code", code, "verifier", verifier))
                .statusCode());
      }
    }

    assertThat(statuses).containsExactly(403, 200, 403);
  }

  @Test
  void aServerStartsAndItsAdminLogsInWhileTheProviderIsDownAndAnUnconfirmedLoginLapses()
      throws Exception {
    provider.isDown = true;
    try (Server other =
        new Server(folder.resolve("other"))
            .withSettings(settings("headway.oidc.login.lifetime=1s"))
            .start("--slots", "0")) {
      assertRefused(other.http().get("/sso/login"), "cannot be reached");
      assertThat(other.client().session()).isNotEmpty();

      provider.isDown = false;
      Rest judy =
          other
              .rest()
              .with(
                  "Cookie",
                  session(new Visit(other.http(), "").returnAs("judy", "data")).orElseThrow());
      Await.await().until(() -> status(judy) == 401);
      assertThat(other.rest().get("/users/judy").text("origin")).isEqualTo("PROVIDER");
    } finally {
      provider.isDown = false;
    }
  }

  @ParameterizedTest
  @CsvSource({
    "headway.oidc.admin.groups= headway.oidc.allowed.groups=, whoever logs in can run programs",
    "headway.oidc.issuer=http://login.example.org, starts with https://",
    "azkaban.webserver.url=, needs the setting azkaban.webserver.url"
  })
  void unsafeOrIncompleteSettingsStopTheServer(String lines, String cause) throws Exception {
    Server other = new Server(folder.resolve("refused")).withSettings(settings(lines.split(" ")));

    Headway.Result result =
        Headway.run(folder, "server", "--home", other.home(), "--port", 0, "--slots", 0);

    assertThat(result.exitCode()).isNotZero();
    assertThat(result.errors()).contains(cause);
  }
}

package dev.headway.run.platform;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.function.IOFunction;

/**
 * An OpenID provider whose tokens a test makes. It accepts a code any number of times, which a real
 * one must not.
 */
final class FaultyProvider implements AutoCloseable {
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final Map<String, String> idTokens = new ConcurrentHashMap<>();

  volatile RSAKey key = newKey();
  volatile boolean isDown;
  volatile Map<String, Object> userInfo = Map.of();
  volatile Map<String, List<String>> lastTokenRequest = Map.of();

  FaultyProvider() throws IOException {
    serve(
        "/.well-known/openid-configuration",
        exchange ->
            Map.of(
                "issuer",
                issuer(),
                "authorization_endpoint",
                issuer() + "/authorize",
                "token_endpoint",
                issuer() + "/token",
                "jwks_uri",
                issuer() + "/keys",
                "userinfo_endpoint",
                issuer() + "/user",
                "response_types_supported",
                List.of("code"),
                "subject_types_supported",
                List.of("public")));
    serve("/keys", exchange -> new JWKSet(key).toJSONObject());
    serve("/user", exchange -> userInfo);
    serve(
        "/token",
        exchange -> {
          lastTokenRequest =
              URLUtils.parseParameters(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          return Map.of(
              "access_token",
              "access",
              "token_type",
              "Bearer",
              "id_token",
              idTokens.get(lastTokenRequest.get("code").get(0)));
        });
    server.start();
  }

  private void serve(String path, IOFunction<HttpExchange, Object> answer) {
    server.createContext(
        path,
        exchange -> {
          try (exchange) {
            if (!isDown) {
              byte[] body = new Gson().toJson(answer.apply(exchange)).getBytes(UTF_8);
              exchange.getResponseHeaders().set("Content-Type", "application/json");
              exchange.sendResponseHeaders(200, body.length);
              exchange.getResponseBody().write(body);
            }
          }
        });
  }

  /** Every key has the same id, so that only the signature tells two apart. */
  static RSAKey newKey() {
    try {
      return new RSAKeyGenerator(2048).keyID("key").generate();
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
  }

  static String sign(JWTClaimsSet claims, RSAKey with) {
    try {
      SignedJWT token =
          new SignedJWT(
              new JWSHeader.Builder(JWSAlgorithm.RS256).keyID(with.getKeyID()).build(), claims);
      token.sign(new RSASSASigner(with));
      return token.serialize();
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
  }

  String issuer() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Returns a code for which the provider gives this token. */
  String codeFor(String idToken) {
    String code = UUID.randomUUID().toString();
    idTokens.put(code, idToken);
    return code;
  }

  @Override
  public void close() {
    server.stop(0);
  }
}

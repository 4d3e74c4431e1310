package dev.headway.oidc;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.ImmutableJWKSet;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.JWSKeySelector;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWT;
import com.nimbusds.jwt.JWTParser;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.id.Subject;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.nimbusds.openid.connect.sdk.LogoutRequest;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponse;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponseParser;
import com.nimbusds.openid.connect.sdk.UserInfoRequest;
import com.nimbusds.openid.connect.sdk.UserInfoResponse;
import com.nimbusds.openid.connect.sdk.claims.IDTokenClaimsSet;
import com.nimbusds.openid.connect.sdk.claims.UserInfo;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.token.OIDCTokens;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import com.nimbusds.openid.connect.sdk.validators.LogoutTokenValidator;
import dev.headway.core.RefusedException;
import dev.headway.internal.user.ProviderUser;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The calls to the provider. Each may block until its timeout. */
final class IdentityProvider {
  private static final int TIMEOUT_MILLIS = 10_000;
  private static final Duration METADATA_LIFETIME = Duration.ofMinutes(5);

  /** A token that is signed with the client's own secret, or not at all, is never accepted. */
  private static final Set<JWSAlgorithm> ALGORITHMS =
      Stream.concat(JWSAlgorithm.Family.RSA.stream(), JWSAlgorithm.Family.EC.stream())
          .collect(Collectors.toSet());

  /** What the provider has confirmed. */
  record Identity(ProviderUser user, String idToken) {}

  private interface Call<T> {
    T run() throws IOException, GeneralException, ParseException, BadJOSEException, JOSEException;
  }

  private final ClientConfiguration client;
  private final ClaimReader claims;
  private final Cache<Issuer, OIDCProviderMetadata> metadata =
      Caffeine.newBuilder().expireAfterWrite(METADATA_LIFETIME).build();

  IdentityProvider(ClientConfiguration client, ClaimReader claims) {
    this.client = client;
    this.claims = claims;
  }

  URI loginUrl(PendingLogin login) {
    return call(
        () ->
            new AuthenticationRequest.Builder(
                    ResponseType.CODE, client.scope(), client.id(), client.redirectUri())
                .endpointURI(metadata().getAuthorizationEndpointURI())
                .state(login.state())
                .nonce(login.nonce())
                .codeChallenge(login.verifier(), CodeChallengeMethod.S256)
                .build()
                .toURI());
  }

  /** Exchanges a code, and checks the token's signature, issuer, audience, times and nonce. */
  Identity redeem(String code, PendingLogin login) {
    return call(
        () -> {
          TokenResponse response =
              OIDCTokenResponseParser.parse(
                  send(
                      tokenRequest(
                          new AuthorizationCodeGrant(
                              new AuthorizationCode(code),
                              client.redirectUri(),
                              login.verifier()))));
          if (!response.indicatesSuccess()) {
            ErrorObject error = response.toErrorResponse().getErrorObject();
            throw RefusedException.forbidden(
                "The provider refused to complete the login: %s."
                    .formatted(
                        Stream.of(error.getCode(), error.getDescription())
                            .filter(Objects::nonNull)
                            .reduce((one, other) -> one + ", " + other)
                            .orElse("status " + error.getHTTPStatusCode())));
          }
          OIDCTokens tokens = ((OIDCTokenResponse) response).getOIDCTokens();
          if (tokens.getIDToken() == null) {
            throw RefusedException.forbidden(
                "The provider sent no ID token. The client must be allowed the scope openid.");
          }
          IDTokenClaimsSet token =
              new IDTokenValidator(client.issuer(), client.id(), keys(), null)
                  .validate(tokens.getIDToken(), login.nonce());
          Map<String, Object> all = new HashMap<>(token.toJSONObject());
          if (!claims.areComplete(all)) {
            userInfo(tokens, token.getSubject()).forEach(all::putIfAbsent);
          }
          return new Identity(
              claims.user(client.issuer().getValue(), token.getSubject().getValue(), all),
              tokens.getIDTokenString());
        });
  }

  private HTTPRequest tokenRequest(AuthorizationCodeGrant grant)
      throws IOException, GeneralException {
    URI endpoint = metadata().getTokenEndpointURI();
    if (client.secret().isEmpty()) {
      return new TokenRequest.Builder(endpoint, client.id(), grant).build().toHTTPRequest();
    }
    List<ClientAuthenticationMethod> methods = metadata().getTokenEndpointAuthMethods();
    boolean takesBasic =
        methods == null || methods.contains(ClientAuthenticationMethod.CLIENT_SECRET_BASIC);
    return new TokenRequest.Builder(
            endpoint,
            takesBasic
                ? new ClientSecretBasic(client.id(), client.secret().get())
                : new ClientSecretPost(client.id(), client.secret().get()),
            grant)
        .build()
        .toHTTPRequest();
  }

  /** Some providers put a user's profile only here. */
  private Map<String, Object> userInfo(OIDCTokens tokens, Subject subject)
      throws IOException, GeneralException {
    URI endpoint = metadata().getUserInfoEndpointURI();
    if (endpoint == null) {
      return Map.of();
    }
    UserInfoResponse response =
        UserInfoResponse.parse(
            send(new UserInfoRequest(endpoint, tokens.getAccessToken()).toHTTPRequest()));
    UserInfo info = response.indicatesSuccess() ? response.toSuccessResponse().getUserInfo() : null;
    // Going on without the groups would take the user's rights away.
    if (info == null || !info.getSubject().equals(subject)) {
      throw RefusedException.unavailable(
          "The provider's ID token lacks the user's name or groups, and its UserInfo endpoint did not give them.",
          null);
    }
    return info.toJSONObject();
  }

  /** Returns the subject of a token with which the provider reports a logout. */
  Optional<String> loggedOutSubject(String token) {
    return call(
        () ->
            Optional.ofNullable(
                    new LogoutTokenValidator(client.issuer(), client.id(), false, keys(), null)
                        .validate(JWTParser.parse(token))
                        .getSubject())
                .map(Subject::getValue));
  }

  /** Returns where a browser ends its session at the provider, if that has such a page. */
  Optional<URI> logoutUrl(Optional<String> idToken) {
    return call(
        () -> {
          URI endpoint = metadata().getEndSessionEndpointURI();
          JWT hint = idToken.isPresent() ? JWTParser.parse(idToken.get()) : null;
          return Optional.ofNullable(endpoint)
              .map(
                  any ->
                      new LogoutRequest(
                              endpoint,
                              hint,
                              null,
                              client.id(),
                              URI.create(client.site() + "/"),
                              null,
                              null)
                          .toURI());
        });
  }

  /**
   * The keys are fetched for each token, so a new key works at once and a withdrawn one does not.
   * Logins are rare enough for that.
   */
  private JWSKeySelector<SecurityContext> keys()
      throws IOException, GeneralException, ParseException {
    HTTPResponse response =
        send(new HTTPRequest(HTTPRequest.Method.GET, metadata().getJWKSetURI()));
    response.ensureStatusCode(HTTPResponse.SC_OK);
    return new JWSVerificationKeySelector<>(
        ALGORITHMS, new ImmutableJWKSet<>(JWKSet.parse(String.valueOf(response.getBody()))));
  }

  private OIDCProviderMetadata metadata() throws IOException, GeneralException {
    OIDCProviderMetadata known = metadata.getIfPresent(client.issuer());
    if (known == null) {
      known = OIDCProviderMetadata.resolve(client.issuer(), this::configure);
      metadata.put(client.issuer(), known);
    }
    return known;
  }

  private HTTPResponse send(HTTPRequest request) throws IOException {
    if (!ClientConfiguration.isProtected(request.getURL().toString())) {
      throw new IOException("its endpoint %s does not use HTTPS".formatted(request.getURL()));
    }
    configure(request);
    return request.send();
  }

  private void configure(HTTPRequest request) {
    request.setConnectTimeout(TIMEOUT_MILLIS);
    request.setReadTimeout(TIMEOUT_MILLIS);
    request.setFollowRedirects(false);
    client.tls().ifPresent(request::setSSLSocketFactory);
  }

  private <T> T call(Call<T> call) {
    try {
      return call.run();
    } catch (BadJOSEException | JOSEException | ParseException e) {
      throw RefusedException.forbidden(
          "The provider's token was not accepted: %s.".formatted(e.getMessage()));
    } catch (GeneralException e) {
      throw RefusedException.unavailable(
          "The provider %s gave an answer that Headway cannot use: %s."
              .formatted(client.issuer(), e.getMessage()),
          e);
    } catch (IOException e) {
      throw RefusedException.unavailable(
          "The provider %s cannot be reached: %s. Local users can still log in with a password."
              .formatted(client.issuer(), e.getMessage()),
          e);
    }
  }
}

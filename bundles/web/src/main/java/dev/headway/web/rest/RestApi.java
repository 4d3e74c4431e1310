package dev.headway.web.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.api.Problem;
import dev.headway.api.json.Json;
import dev.headway.auth.access.Caller;
import dev.headway.auth.login.Authenticator;
import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.http.Exchange;
import dev.headway.http.HttpFailure;
import dev.headway.http.Parameters;
import dev.headway.http.Reply;
import dev.headway.http.RouteGroup;
import dev.headway.internal.settings.ProcessSettings;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.OpenApi;
import dev.headway.web.rest.route.RestRoutes;
import dev.headway.web.rest.route.Route;
import dev.headway.web.rest.route.Routes;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicyOption;

/**
 * Serves {@code /api/v1}. Every route except the OpenAPI description needs an authenticated caller,
 * and no body is read before authentication.
 */
@Component(immediate = true)
public final class RestApi implements RouteGroup {
  public static final String ROOT = "/api/v1";

  private final Authenticator authenticator;
  private final List<Route> routes;
  private final String version;
  private @Nullable String description;

  @Activate
  public RestApi(
      @Reference(target = Settings.WEB) Settings settings,
      @Reference Authenticator authenticator,
      @Reference(
              cardinality = ReferenceCardinality.AT_LEAST_ONE,
              policyOption = ReferencePolicyOption.GREEDY)
          List<RestRoutes> groups) {
    Routes table = new Routes();
    groups.forEach(group -> group.addTo(table));
    this.authenticator = authenticator;
    this.routes = table.all();
    this.version = ProcessSettings.VERSION.from(settings);
  }

  /** The description is generated on first use, so that it does not slow the server's start. */
  private synchronized String description() {
    if (description == null) {
      description = OpenApi.of(routes, ROOT, version, Problem.class);
    }
    return description;
  }

  @Override
  public Set<String> paths() {
    return Set.of(ROOT, ROOT + "/");
  }

  @Override
  public Audience audience() {
    return Audience.USERS;
  }

  @Override
  public Reply answer(Exchange exchange) {
    if (exchange.path().equals(ROOT + "/openapi.json") && exchange.method().equals("GET")) {
      return Reply.json(description());
    }
    try {
      return dispatch(exchange);
    } catch (VersionRoutes.InvalidUploadException faulty) {
      return reply(
          HttpStatus.UNPROCESSABLE_ENTITY_422,
          new Problem(
              String.valueOf(faulty.getMessage()),
              Optional.empty(),
              Optional.of(faulty.findings())));
    } catch (RefusedException refusal) {
      return reply(
          HttpFailure.statusOf(refusal),
          new Problem(String.valueOf(refusal.getMessage()), refusal.code(), Optional.empty()));
    }
  }

  private Reply dispatch(Exchange exchange) {
    List<String> segments = segments(exchange.path());
    Caller caller = identify(exchange, segments);
    Set<String> methods = new TreeSet<>();
    for (Route route : routes) {
      Optional<Map<String, String>> values = route.match(segments);
      if (values.isPresent() && route.method().equals(exchange.method())) {
        return route
            .handler()
            .apply(
                new Invocation(
                    caller,
                    () ->
                        authenticator
                            .reauthenticate(exchange, caller)
                            .orElseThrow(RestApi::unauthorized),
                    exchange,
                    new Parameters(values.get())));
      }
      values.ifPresent(any -> methods.add(route.method()));
    }
    return methods.isEmpty()
        ? failure(
            HttpStatus.NOT_FOUND_404,
            "There is nothing at %s. %s/openapi.json lists the routes."
                .formatted(exchange.path(), ROOT))
        : failure(
                HttpStatus.METHOD_NOT_ALLOWED_405,
                "This path takes " + String.join(" or ", methods) + ".")
            .withHeader("Allow", String.join(", ", methods));
  }

  private Caller identify(Exchange exchange, List<String> segments) {
    if (exchange.header("Authorization").isEmpty()) {
      return authenticator.byCookie(exchange).orElseThrow(RestApi::unauthorized);
    }
    boolean isUpload =
        routes.stream()
            .anyMatch(
                route ->
                    VersionRoutes.UPLOADS.contains(route.id())
                        && route.method().equals(exchange.method())
                        && route.match(segments).isPresent());
    return (isUpload ? authenticator.byHeaderForUpload(exchange) : authenticator.byHeader(exchange))
        .orElseThrow(RestApi::unauthorized);
  }

  private static HttpFailure unauthorized() {
    return new HttpFailure(
        HttpStatus.UNAUTHORIZED_401,
        "This needs an API token that is still valid, or the right user name and password.");
  }

  /** Splits and decodes a path. A plus sign in a path is a literal plus, not a space. */
  private static List<String> segments(String path) {
    try {
      return Stream.of(path.split("/", -1))
          .skip(3)
          .map(segment -> URLDecoder.decode(segment.replace("+", "%2B"), UTF_8))
          .toList();
    } catch (IllegalArgumentException e) {
      throw new HttpFailure(HttpStatus.BAD_REQUEST_400, "The path has a % that starts no escape.");
    }
  }

  @Override
  public Reply failure(int status, String message) {
    Reply reply = reply(status, new Problem(message, Optional.empty(), Optional.empty()));
    // The challenge is not Basic, because a browser would then prompt for the password and also
    // send it with requests from other sites.
    return status == HttpStatus.UNAUTHORIZED_401
        ? authenticator.offerSingleSignOn(reply.withHeader("WWW-Authenticate", "Bearer"))
        : reply;
  }

  private static Reply reply(int status, Problem problem) {
    return Reply.json(Json.write(problem) + "\n").withStatus(status);
  }
}

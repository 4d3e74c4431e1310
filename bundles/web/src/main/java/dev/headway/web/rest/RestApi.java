package dev.headway.web.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.web.action.Actions;
import dev.headway.web.http.Api;
import dev.headway.web.http.Exchange;
import dev.headway.web.http.Failure;
import dev.headway.web.http.Parameters;
import dev.headway.web.http.Reply;
import dev.headway.web.login.Caller;
import dev.headway.web.login.Identification;
import dev.headway.web.rest.json.About;
import dev.headway.web.rest.json.Json;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.OpenApi;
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

/**
 * Headway's own API. Every route but its description needs a known caller, and no body is read
 * before that is settled.
 */
public final class RestApi implements Api {
  public static final String ROOT = "/api/v1";

  /** What every failure holds. */
  record Problem(
      @About("One or two sentences, for a person.") String error,
      @About("Names a refusal that a request can get past: MISSING_FILES.") Optional<String> code,
      @About("For an upload that was refused.")
          Optional<List<ProjectRoutes.FindingJson>> findings) {}

  private final Identification identification;
  private final List<Route> routes;
  private final String version;
  private @Nullable String description;

  public RestApi(Settings settings, Identification identification, Actions actions) {
    Routes table = new Routes();
    new ProjectRoutes(actions.projects(), actions.uploads()).addTo(table);
    new GrantRoutes(actions.grants()).addTo(table);
    new FileRoutes(actions.contents()).addTo(table);
    new FlowRoutes(actions.flows(), actions.runs()).addTo(table);
    new GridRoutes(actions.runs()).addTo(table);
    new RunRoutes(actions.runs()).addTo(table);
    new TaskRoutes(actions.runs()).addTo(table);
    new LogRoutes(actions.logs()).addTo(table);
    new LiveRoutes(actions.runs(), actions.logs()).addTo(table);
    new OverviewRoutes(actions.outlook(), actions.site(), actions.succession()).addTo(table);
    new ScheduleRoutes(actions.timers(), settings.clock()).addTo(table);
    new TimelineRoutes(actions.timers(), settings.clock()).addTo(table);
    new BackfillRoutes(actions.backfills()).addTo(table);
    new UserRoutes(actions.accounts(), identification).addTo(table);
    new SuccessionRoutes(actions.succession()).addTo(table);
    new LoginRoutes(identification).addTo(table);
    new SiteRoutes(actions.site(), actions.projects(), actions.internals()).addTo(table);
    new FleetRoutes(actions.fleet()).addTo(table);
    new RestoreRoutes(actions.restoring(), actions.projects()).addTo(table);
    this.identification = identification;
    this.routes = table.all();
    this.version = settings.text("headway.version").orElse("unknown");
  }

  /** Written when it is first asked for, which keeps it out of the start. */
  private synchronized String description() {
    if (description == null) {
      description = OpenApi.of(routes, ROOT, version, Problem.class);
    }
    return description;
  }

  @Override
  public Reply answer(Exchange exchange) {
    if (exchange.path().equals(ROOT + "/openapi.json") && exchange.method().equals("GET")) {
      return Reply.json(description());
    }
    try {
      return dispatch(exchange);
    } catch (ProjectRoutes.FaultyProjectException faulty) {
      return reply(
          HttpStatus.UNPROCESSABLE_ENTITY_422,
          new Problem(
              String.valueOf(faulty.getMessage()),
              Optional.empty(),
              Optional.of(faulty.findings())));
    } catch (RefusedException refusal) {
      return reply(
          Failure.statusOf(refusal),
          new Problem(String.valueOf(refusal.getMessage()), refusal.code(), Optional.empty()));
    }
  }

  private Reply dispatch(Exchange exchange) {
    Caller caller = identify(exchange);
    List<String> segments = segments(exchange.path());
    Set<String> methods = new TreeSet<>();
    for (Route route : routes) {
      Optional<Map<String, String>> values = route.match(segments);
      if (values.isPresent() && route.method().equals(exchange.method())) {
        return route
            .handler()
            .apply(
                new Invocation(
                    caller,
                    () -> identification.again(exchange, caller).orElseThrow(RestApi::stranger),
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

  private Caller identify(Exchange exchange) {
    return (exchange.header("Authorization").isPresent()
            ? identification.byHeader(exchange)
            : identification.byCookie(exchange))
        .orElseThrow(RestApi::stranger);
  }

  private static Failure stranger() {
    return new Failure(
        HttpStatus.UNAUTHORIZED_401,
        "This needs an API token that is still valid, or the right user name and password.");
  }

  /** A plus sign in a path is itself. */
  private static List<String> segments(String path) {
    try {
      return Stream.of(path.split("/", -1))
          .skip(3)
          .map(segment -> URLDecoder.decode(segment.replace("+", "%2B"), UTF_8))
          .toList();
    } catch (IllegalArgumentException e) {
      throw new Failure(HttpStatus.BAD_REQUEST_400, "The path has a % that starts no escape.");
    }
  }

  @Override
  public Reply failure(int status, String message) {
    Reply reply = reply(status, new Problem(message, Optional.empty(), Optional.empty()));
    // Not Basic: a browser would ask for the password, and then send it along for any site.
    return status == HttpStatus.UNAUTHORIZED_401
        ? reply.withHeader("WWW-Authenticate", "Bearer")
        : reply;
  }

  private static Reply reply(int status, Problem problem) {
    return Reply.json(Json.write(problem) + "\n").withStatus(status);
  }
}

package dev.headway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsServer;
import dev.headway.testing.server.ProjectFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A stand-in for Azkaban's web server, with one project. It gives the replies of an old or a new
 * release.
 */
final class FakeAzkaban implements AutoCloseable {
  static final String PASSWORD = "azkaban's password";

  enum Release {
    /**
     * Has no locks, no flow triggers and no override flag for the failure action, and lists
     * disabled jobs as it got them.
     */
    V3_30,
    V4
  }

  /** The project's name, which is different for each stand-in. */
  final String project = "p" + UUID.randomUUID();

  final Map<String, List<String>> users = new TreeMap<>();
  final Map<String, List<String>> groups = new TreeMap<>();
  final List<String> proxyUsers = new ArrayList<>();
  final Set<String> locks = new HashSet<>();

  /** The overridden properties, by flow and node, as in {@code daily/load}. */
  final Map<String, Map<String, String>> overrides = new HashMap<>();

  /** Requests that fail with an HTML page and status 500, by a part of their query. */
  final Set<String> broken = new HashSet<>();

  /** What the front page has in {@code var timezone}. */
  String shownZone;

  private final Release release;
  private final ZoneId zone;
  private final HttpServer server;
  private final Map<String, FakeSchedule> schedules = new TreeMap<>();
  private final Map<String, Map<String, Object>> triggers = new TreeMap<>();
  private List<String> flows = List.of();
  private byte[] zip = new byte[0];

  /** A schedule, and the executions of its flow. JSON is written with apostrophes. */
  static final class FakeSchedule {
    String user = "admin";
    String cron;
    String period = "null";
    String options = "{}";
    String sla = "{}";
    final Instant first;
    final Instant next;
    final List<Map<String, Object>> executions = new ArrayList<>();

    FakeSchedule(Instant first, Instant next) {
      this.first = first;
      this.next = next;
    }

    void ran(String submitUser, Instant submitted, Duration length) {
      executions.add(
          0,
          Map.of(
              "submitUser",
              submitUser,
              "submitTime",
              submitted.toEpochMilli(),
              "endTime",
              submitted.plus(length).toEpochMilli()));
    }

    /** Adds a run for each of the times that has passed, submitted half a minute late. */
    void ranAt(Stream<ZonedDateTime> due) {
      due.map(ZonedDateTime::toInstant)
          .takeWhile(Instant.now()::isAfter)
          .forEach(time -> ran(user, time.plusSeconds(30), Duration.ofSeconds(5)));
    }
  }

  FakeAzkaban(Release release, String zone) throws IOException {
    this(release, zone, HttpServer.create());
  }

  FakeAzkaban(Release release, String zone, HttpServer server) throws IOException {
    this.release = release;
    this.zone = ZoneId.of(zone);
    this.shownZone = zone;
    this.server = server;
    server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  String url() {
    return (server instanceof HttpsServer ? "https" : "http")
        + "://127.0.0.1:"
        + server.getAddress().getPort();
  }

  void upload(ProjectFiles files, String... flowNames) throws IOException {
    zip = files.zip();
    flows = List.of(flowNames);
  }

  FakeSchedule schedule(String flow, ZonedDateTime first, ZonedDateTime next) {
    schedules.put(flow, new FakeSchedule(first.toInstant(), next.toInstant()));
    return schedules.get(flow);
  }

  void trigger(String flow, String user, ZonedDateTime next) {
    triggers.put(flow, Map.of("submitUser", user, "nextExecTime", format(next.toInstant())));
  }

  /** Runs {@code import-azkaban} against this stand-in. */
  InProcessCli.Result importInto(InProcessCli cli, Object... options) throws Exception {
    return cli.typing(
        PASSWORD, Stream.concat(Stream.of("import-azkaban", url()), Stream.of(options)).toArray());
  }

  private void answer(HttpExchange exchange) throws IOException {
    String query =
        requireNonNullElse(
            exchange.getRequestURI().getRawQuery(),
            new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    Map<String, String> parameters = new HashMap<>();
    Stream.of(query.split("&"))
        .map(pair -> pair.split("=", 2))
        .filter(pair -> pair.length == 2)
        .forEach(pair -> parameters.put(pair[0], URLDecoder.decode(pair[1], UTF_8)));
    if (parameters.containsKey("action")) {
      reply(
          exchange,
          PASSWORD.equals(parameters.get("password"))
              ? Map.of("status", "success", "session.id", "s")
              : Map.of("error", "Incorrect Login. Username/Password not found."));
    } else if (!"azkaban.browser.session.id=s"
        .equals(exchange.getRequestHeaders().getFirst("Cookie"))) {
      reply(exchange, Map.of("error", "session"));
    } else if (broken.stream().anyMatch(query::contains)) {
      send(exchange, 500, "text/html", "<html>HTTP ERROR 500</html>".getBytes(UTF_8));
    } else if (parameters.containsKey("download")) {
      send(exchange, 200, "application/zip", zip);
    } else if (parameters.containsKey("ajax")) {
      reply(exchange, ajax(parameters.get("ajax"), parameters));
    } else {
      send(
          exchange,
          200,
          "text/html",
          "<script>\n    var timezone = \"%s\";\n</script>".formatted(shownZone).getBytes(UTF_8));
    }
  }

  private Object ajax(String name, Map<String, String> parameters) {
    boolean isOld = release == Release.V3_30;
    return switch (isOld && name.equals("isFlowLocked") ? "" : name) {
      case "fetchallprojects" ->
          Map.of("projects", List.of(Map.of("projectId", 7, "projectName", project)));
      case "fetchprojectflows" ->
          Map.of("flows", flows.stream().map(flow -> Map.of("flowId", flow)).toList());
      case "getPermissions" -> permissions(users);
      case "getGroupPermissions" -> permissions(groups);
      case "getProxyUsers" -> Map.of("proxyUsers", proxyUsers);
      case "isFlowLocked" -> Map.of("isLocked", locks.contains(parameters.get("flowName")));
      case "fetchJobInfo" ->
          Map.of(
              "generalParams",
              Map.of("as", "uploaded"),
              "overrideParams",
              overrides.getOrDefault(
                  parameters.get("flowName") + "/" + parameters.get("jobName"),
                  Map.of("as", "uploaded")));
      case "fetchFlowExecutions" ->
          executions(schedules.get(parameters.get("flow")).executions, parameters);
      case "loadFlow" ->
          Map.of(
              "items",
              schedules.entrySet().stream()
                  .map(
                      entry ->
                          Map.of(
                              isOld ? "scheduleid" : "scheduleId",
                              1,
                              "projectname",
                              project,
                              "flowname",
                              entry.getKey(),
                              "time",
                              entry.getValue().first.toEpochMilli()))
                  .toList());
      case "fetchSchedule" ->
          schedules.containsKey(parameters.get("flowId"))
              ? Map.of("schedule", describe(parameters.get("flowId")))
              : Map.of();
      case "slaInfo" ->
          JsonParser.parseString(
              schedules.get(
                      List.copyOf(schedules.keySet())
                          .get(Integer.parseInt(parameters.get("scheduleId"))))
                  .sla);
      case "fetchTrigger" ->
          triggers.containsKey(parameters.get("flowId"))
              ? Map.of("flowTrigger", triggers.get(parameters.get("flowId")))
              : Map.of();
      default -> Map.of("error", "Cannot execute command " + name);
    };
  }

  private static Object permissions(Map<String, List<String>> grants) {
    return Map.of(
        "permissions",
        grants.entrySet().stream()
            .map(grant -> Map.of("username", grant.getKey(), "permission", grant.getValue()))
            .toList());
  }

  private static Object executions(List<Map<String, Object>> all, Map<String, String> parameters) {
    return Map.of(
        "total",
        all.size(),
        "executions",
        all.stream()
            .skip(Long.parseLong(parameters.get("start")))
            .limit(Long.parseLong(parameters.get("length")))
            .toList());
  }

  private JsonObject describe(String flow) {
    FakeSchedule schedule = schedules.get(flow);
    JsonObject options =
        JsonParser.parseString(
                """
        {'flowParameters': {}, 'successEmails': [], 'failureEmails': [], 'successEmailsOverridden': false,
         'failureEmailsOverridden': false, 'notifyOnFirstFailure': true, 'notifyOnLastFailure': false,
         'failureAction': 'FINISH_CURRENTLY_RUNNING', 'concurrentOption': 'skip', 'pipelineLevel': null,
         'pipelineExecutionId': null, 'queueLevel': 0, 'mailCreator': 'default', 'memoryCheck': true, 'disabledJobs': []}
        """)
            .getAsJsonObject();
    JsonObject json = new JsonObject();
    if (release == Release.V4) {
      options.addProperty("failureActionOverridden", false);
      options.add("runtimeProperties", new JsonObject());
      options.add("slaOptions", new JsonArray());
      json.addProperty("backExecuteOnce", false);
    }
    options.asMap().putAll(JsonParser.parseString(schedule.options).getAsJsonObject().asMap());
    json.addProperty("scheduleId", Integer.toString(List.copyOf(schedules.keySet()).indexOf(flow)));
    json.addProperty("submitUser", schedule.user);
    json.addProperty("firstSchedTime", format(schedule.first));
    json.addProperty("nextExecTime", format(schedule.next));
    json.addProperty("period", schedule.period);
    json.addProperty("cronExpression", schedule.cron);
    json.add("executionOptions", options);
    return json;
  }

  private String format(Instant time) {
    return DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss").format(time.atZone(zone));
  }

  private static void reply(HttpExchange exchange, Object json) throws IOException {
    send(
        exchange,
        200,
        "application/json",
        new GsonBuilder().serializeNulls().create().toJson(json).getBytes(UTF_8));
  }

  private static void send(HttpExchange exchange, int status, String type, byte[] body)
      throws IOException {
    try (exchange) {
      exchange.getResponseHeaders().add("Content-Type", type);
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}

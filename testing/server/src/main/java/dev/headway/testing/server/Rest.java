package dev.headway.testing.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.networknt.schema.InputFormat;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A client of {@code /api/v1} that checks every response against the server's own OpenAPI
 * description.
 */
public final class Rest {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder()
          .proxy(HttpClient.Builder.NO_PROXY)
          .version(HttpClient.Version.HTTP_1_1)
          .build();
  private static final JsonSchemaFactory SCHEMAS =
      JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012);

  private static final Map<String, Pattern> PATHS = new ConcurrentHashMap<>();

  /** One method of one path. */
  public record Operation(String method, String path, JsonObject details) {
    public String id() {
      return details.get("operationId").getAsString();
    }
  }

  /** A reply. */
  public record Reply(int status, String body) {
    public JsonObject json() {
      return JsonParser.parseString(body).getAsJsonObject();
    }

    public String text(String member) {
      assertThat(json().keySet()).as(body).contains(member);
      return json().get(member).getAsString();
    }

    /** One member of each item of a page. */
    public List<String> each(String member) {
      return json().getAsJsonArray("items").asList().stream()
          .map(item -> item.getAsJsonObject().get(member).getAsString())
          .toList();
    }
  }

  private final String url;
  private final JsonObject description;
  private final List<String> headers;
  private final Set<String> succeeded;

  /** Compiling a schema takes longer than most requests, and tests poll. */
  private final Map<JsonObject, JsonSchema> compiled = new ConcurrentHashMap<>();

  private Rest(String url, JsonObject description, List<String> headers, Set<String> succeeded) {
    this.url = url;
    this.description = description;
    this.headers = headers;
    this.succeeded = succeeded;
  }

  public static Rest withPassword(String url, String user, String password) throws Exception {
    return new Rest(
            url, Http.json(new Http(url).get("/api/v1/openapi.json")), List.of(), new HashSet<>())
        .as(user, password);
  }

  public Rest as(String user, String password) {
    return with(
        "Authorization",
        "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8)));
  }

  /** Returns a client that sends only these headers. */
  public Rest with(String... namesAndValues) {
    return new Rest(url, description, List.of(namesAndValues), succeeded);
  }

  public Rest withNewToken(String user) throws Exception {
    return with("Authorization", "Bearer " + newToken(user));
  }

  public String newToken(String user) throws Exception {
    return post("/users/" + user + "/tokens", "{'name': 'test'}").text("token");
  }

  /** Adds a user, and returns a client that acts as that user. */
  public Rest newUser(String name) throws Exception {
    put("/users/" + name, "{'password': 'long enough'}");
    return withNewToken(name);
  }

  public String newProject(ProjectFiles files) throws Exception {
    String name = "p" + UUID.randomUUID();
    post("/projects", "{'name': '" + name + "', 'description': 'A test.'}");
    Reply upload = send("POST", "/projects/" + name + "/versions", files.zip());
    assertThat(upload.status()).as(upload.body()).isEqualTo(201);
    return name;
  }

  /** Returns the run's path. */
  public String submit(String project, String flow, String options) throws Exception {
    return "/runs/" + post("/projects/" + project + "/flows/" + flow + "/runs", options).text("id");
  }

  public Reply awaitStatus(String run, String status) {
    return Await.await().until(() -> get(run), reply -> reply.text("status").equals(status));
  }

  public Reply get(String path) throws Exception {
    return succeed("GET", path, "");
  }

  public Reply post(String path, String body) throws Exception {
    return succeed("POST", path, body);
  }

  public Reply put(String path, String body) throws Exception {
    return succeed("PUT", path, body);
  }

  public Reply delete(String path) throws Exception {
    return succeed("DELETE", path, "");
  }

  private Reply succeed(String method, String path, String body) throws Exception {
    Reply reply = send(method, path, body);
    assertThat(reply.status()).as(reply.body()).isLessThan(300);
    return reply;
  }

  /** Apostrophes in the body stand for quotation marks. */
  public Reply send(String method, String path, String body) throws Exception {
    return send(method, path, body.replace('\'', '"').getBytes(UTF_8));
  }

  public Reply send(String method, String path, byte[] body) throws Exception {
    HttpResponse<byte[]> response =
        CLIENT.send(
            request(path).method(method, HttpRequest.BodyPublishers.ofByteArray(body)).build(),
            HttpResponse.BodyHandlers.ofByteArray());
    String type = response.headers().firstValue("Content-Type").orElse("");
    Reply reply =
        new Reply(
            response.statusCode(),
            new String(response.body(), type.contains("zip") ? ISO_8859_1 : UTF_8));
    operation(method, path).ifPresent(operation -> check(operation, type, reply));
    return reply;
  }

  /** The lines of a stream, as they come. It has begun when this returns. */
  public Stream<String> stream(String path) throws Exception {
    HttpResponse<Stream<String>> response =
        CLIENT.send(request(path).build(), HttpResponse.BodyHandlers.ofLines());
    Operation operation = operation("GET", path).orElseThrow();
    assertThat(response.statusCode()).isEqualTo(200);
    succeeded.add(operation.id());
    JsonObject events =
        at(
            operation.details(),
            "responses",
            "200",
            "content",
            response.headers().firstValue("Content-Type").orElseThrow(),
            "x-events");
    AtomicReference<String> event = new AtomicReference<>();
    return response
        .body()
        .peek(
            line -> {
              if (line.startsWith("event: ")) {
                event.set(line.substring(7));
              } else if (line.startsWith("data: ")) {
                validate(at(events, requireNonNull(event.get())), line.substring(6));
              }
            });
  }

  private HttpRequest.Builder request(String path) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + "/api/v1" + path)).timeout(Await.TIMEOUT);
    return headers.isEmpty() ? request : request.headers(headers.toArray(String[]::new));
  }

  public List<Operation> operations() {
    return at(description, "paths").entrySet().stream()
        .flatMap(
            path ->
                path.getValue().getAsJsonObject().entrySet().stream()
                    .map(
                        method ->
                            new Operation(
                                method.getKey().toUpperCase(Locale.ROOT),
                                path.getKey(),
                                method.getValue().getAsJsonObject())))
        .toList();
  }

  /** The operations that this client, and those made from it, have not yet seen succeed. */
  public List<String> untried() {
    return operations().stream().map(Operation::id).filter(id -> !succeeded.contains(id)).toList();
  }

  /** Returns the smallest body that is valid by the operation's description. */
  public String minimalBody(Operation operation) {
    return operation.details().has("requestBody")
            && at(operation.details(), "requestBody", "content").has("application/json")
        ? least(at(operation.details(), "requestBody", "content", "application/json", "schema"))
        : "";
  }

  private String least(JsonObject schema) {
    if (schema.has("$ref")) {
      JsonObject record = at(description, schema.get("$ref").getAsString().substring(2).split("/"));
      return record.getAsJsonArray("required").asList().stream()
          .map(name -> name + ":" + least(at(record, "properties", name.getAsString())))
          .collect(Collectors.joining(",", "{", "}"));
    }
    return requireNonNull(
        Map.of(
                "string",
                "'anything'",
                "boolean",
                "false",
                "integer",
                "1",
                "array",
                "[]",
                "object",
                "{}")
            .get(schema.get("type").getAsString()));
  }

  private Optional<Operation> operation(String method, String path) {
    return operations().stream()
        .filter(
            operation ->
                operation.method().equals(method)
                    && PATHS
                        .computeIfAbsent(
                            operation.path(),
                            template ->
                                Pattern.compile(
                                    template.replaceAll("\\{\\w+}", "[^/?]+") + "(\\?.*)?"))
                        .matcher(path)
                        .matches())
        .findFirst();
  }

  private void check(Operation operation, String type, Reply reply) {
    JsonObject response =
        at(
            operation.details(),
            "responses",
            reply.status() < 300 ? Integer.toString(reply.status()) : "default");
    if (!response.has("content")) {
      assertThat(reply.body()).isEmpty();
    } else if (at(response, "content", type).has("schema")) {
      validate(at(response, "content", type, "schema"), reply.body());
    }
    if (reply.status() < 300) {
      succeeded.add(operation.id());
    }
  }

  /**
   * This is stricter than the description, which allows later additions: a member that it does not
   * name fails the test.
   */
  private void validate(JsonObject schema, String json) {
    assertThat(compiled.computeIfAbsent(schema, this::compile).validate(json, InputFormat.JSON))
        .as(json)
        .isEmpty();
  }

  private JsonSchema compile(JsonObject schema) {
    JsonObject whole = schema.deepCopy();
    JsonObject records = at(description, "components", "schemas").deepCopy();
    records
        .asMap()
        .values()
        .forEach(record -> record.getAsJsonObject().addProperty("additionalProperties", false));
    whole.add("$defs", records);
    return SCHEMAS.getSchema(whole.toString().replace("#/components/schemas/", "#/$defs/"));
  }

  private static JsonObject at(JsonObject object, String... names) {
    JsonObject found = object;
    for (String name : names) {
      assertThat(found.keySet()).as("the description").contains(name);
      found = found.getAsJsonObject(name);
    }
    return found;
  }

  /** Returns a job of the run's top flow. */
  public Reply job(String run, String name) throws Exception {
    return new Reply(
        200,
        get(run).json().getAsJsonArray("nodes").asList().stream()
            .filter(node -> node.getAsJsonObject().get("name").getAsString().equals(name))
            .findFirst()
            .orElseThrow()
            .toString());
  }

  /**
   * Waits until the reason of a job of the run's top flow contains the text, and returns the job.
   */
  public Reply awaitReason(String run, String job, String text) {
    return Await.await()
        .until(
            () -> job(run, job),
            reply -> reply.json().has("reason") && reply.text("reason").contains(text));
  }

  /** Waits for the run to end, and asserts its status. */
  public String ends(String run, String status) throws Exception {
    Reply ended =
        Await.await()
            .until(
                () -> get(run), reply -> reply.text("status").matches("SUCCEEDED|FAILED|KILLED"));
    assertThat(ended.text("status")).as(ended.body()).isEqualTo(status);
    return run;
  }

  public String log(String run, String job) throws Exception {
    return get(run + "/jobs/" + job + "/log").text("text");
  }
}

package dev.headway.web.rest.route;

import dev.headway.api.json.Json;
import dev.headway.api.json.JsonShape;
import dev.headway.api.json.None;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Writes the OpenAPI 3.1 description of a table of routes. */
public final class OpenApi {
  private static final Pattern VARIABLE = Pattern.compile("\\{(\\w+)}");
  private static final Set<String> NUMBERS = Set.of("run", "version", "id", "task");

  private final Map<String, Object> schemas = new TreeMap<>();

  private OpenApi() {}

  /**
   * Returns the description as JSON. {@code problem} is the record in the body of every error
   * reply.
   */
  public static String of(List<Route> routes, String root, String version, Class<?> problem) {
    OpenApi api = new OpenApi();
    Map<String, Map<String, Object>> paths = new LinkedHashMap<>();
    for (Route route : routes) {
      paths
          .computeIfAbsent(route.path(), path -> new LinkedHashMap<>())
          .put(route.method().toLowerCase(Locale.ROOT), api.operation(route, problem));
    }
    return Json.write(
        object(
            "openapi", "3.1.0",
            "info", object("title", "Headway", "version", version),
            "servers", List.of(object("url", root)),
            "security", List.of(object("token", List.of()), object("password", List.of())),
            "paths", paths,
            "components",
                object(
                    "securitySchemes",
                    object(
                        "token",
                        object("type", "http", "scheme", "bearer"),
                        "password",
                        object("type", "http", "scheme", "basic")),
                    "schemas",
                    api.schemas)));
  }

  private Map<String, Object> operation(Route route, Class<?> problem) {
    List<Object> parameters = new ArrayList<>();
    VARIABLE
        .matcher(route.path())
        .results()
        .map(variable -> variable.group(1))
        .forEach(
            name ->
                parameters.add(
                    object(
                        "name",
                        name,
                        "in",
                        "path",
                        "required",
                        true,
                        "schema",
                        schema(NUMBERS.contains(name) ? Long.class : String.class))));
    Map<String, Object> operation =
        object("operationId", route.id(), "summary", route.summary(), "parameters", parameters);
    if (route.method().equals("GET") || route.takesZip()) {
      new JsonShape.RecordOf(route.input())
          .all()
          .forEach(
              member ->
                  parameters.add(
                      object(
                          "name",
                          member.name(),
                          "in",
                          "query",
                          "required",
                          !member.isOptional(),
                          "explode",
                          false,
                          "schema",
                          schema(member))));
    }
    if (route.takesZip()) {
      operation.put(
          "requestBody", object("required", true, "content", object("application/zip", object())));
    } else if (!route.method().equals("GET") && route.input() != None.class) {
      operation.put("requestBody", object("content", json(schema(route.input()))));
    }
    Map<String, Object> responses =
        object(
            Integer.toString(route.status()),
            response(route.output()),
            "default",
            object(
                "description",
                "The request was refused, or failed.",
                "content",
                json(schema(problem))));
    if (route.output() instanceof Route.NewOrExistingOutput one) {
      responses.put(
          "200",
          object("description", "Nothing had to be created.", "content", json(schema(one.type()))));
    }
    operation.put("responses", responses);
    return operation;
  }

  private Map<String, Object> response(Route.Output output) {
    Map<String, Object> response = object("description", "Done.");
    if (output instanceof Route.RecordOutput one) {
      response.put("content", json(schema(one.type())));
    } else if (output instanceof Route.NewOrExistingOutput one) {
      response.put("content", json(schema(one.type())));
    } else if (output instanceof Route.PageOutput many) {
      response.put(
          "content",
          json(
              object(
                  "type",
                  "object",
                  "required",
                  List.of("items"),
                  "properties",
                  object(
                      "items",
                      object("type", "array", "items", schema(many.type())),
                      "next",
                      object(
                          "type",
                          "string",
                          "description",
                          "Pass it as 'after' to get the next page. Absent on the last page.")))));
    } else if (output instanceof Route.FileOutput file) {
      response.put("content", object(file.type(), object()));
    } else if (output instanceof Route.EventOutput events) {
      Map<String, Object> byName = new TreeMap<>();
      events.types().forEach((name, type) -> byName.put(name, schema(type)));
      response.put(
          "description", "Server-sent events. x-events has the data of each, by its name.");
      response.put("content", object("text/event-stream", object("x-events", byName)));
    }
    return response;
  }

  private Map<String, Object> schema(JsonShape.Member member) {
    Map<String, Object> schema = schema(member.type());
    member.description().ifPresent(text -> schema.put("description", text));
    return schema;
  }

  private Map<String, Object> schema(Type type) {
    JsonShape shape = JsonShape.of(type);
    if (shape instanceof JsonShape.RecordOf members) {
      return reference(members);
    } else if (shape instanceof JsonShape.ListOf list) {
      return object("type", "array", "items", schema(list.item()));
    } else if (shape instanceof JsonShape.MapOf map) {
      return object("type", "object", "additionalProperties", schema(map.value()));
    } else if (shape instanceof JsonShape.EnumOf choice) {
      return object("type", "string", "enum", choice.constants());
    }
    Class<?> scalar = ((JsonShape.Scalar) shape).type();
    if (scalar == Double.class) {
      return object("type", "number");
    }
    if (Number.class.isAssignableFrom(scalar)) {
      return object("type", "integer", "format", scalar == Long.class ? "int64" : "int32");
    }
    return scalar == Instant.class
        ? object("type", "string", "format", "date-time")
        : object("type", scalar == Boolean.class ? "boolean" : "string");
  }

  private Map<String, Object> reference(JsonShape.RecordOf shape) {
    String name = shape.type().getSimpleName().replaceFirst("Json$", "");
    Map<String, Object> properties = object();
    // The schema is registered before its members are described, because a record may contain
    // itself.
    if (schemas.putIfAbsent(
            name,
            object(
                "type",
                "object",
                "required",
                shape.all().stream()
                    .filter(member -> !member.isOptional())
                    .map(JsonShape.Member::name)
                    .toList(),
                "properties",
                properties))
        == null) {
      shape.all().forEach(member -> properties.put(member.name(), schema(member)));
    }
    return object("$ref", "#/components/schemas/" + name);
  }

  private static Map<String, Object> json(Object schema) {
    return object("application/json", object("schema", schema));
  }

  /** Builds an ordered map from alternating names and values. */
  private static Map<String, Object> object(Object... namesAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      object.put((String) namesAndValues[i], namesAndValues[i + 1]);
    }
    return object;
  }
}

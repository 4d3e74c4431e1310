package dev.headway.api.json;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import com.google.gson.Strictness;
import dev.headway.core.RefusedException;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes the API's records as JSON, and reads them strictly. A member that is unknown, missing or
 * of the wrong type is refused with an error that names it.
 */
public final class Json {
  private static final Gson GSON =
      new GsonBuilder()
          .disableHtmlEscaping()
          .setStrictness(Strictness.STRICT)
          .registerTypeAdapter(
              Instant.class,
              (JsonSerializer<Instant>) (time, type, context) -> new JsonPrimitive(time.toString()))
          .registerTypeHierarchyAdapter(
              Optional.class,
              (JsonSerializer<Optional<?>>)
                  (value, type, context) ->
                      value.isEmpty() ? JsonNull.INSTANCE : context.serialize(value.get()))
          .create();

  private Json() {}

  /** Returns the value as JSON on a single line. */
  public static String write(Object value) {
    return GSON.toJson(value);
  }

  public static JsonElement toTree(Object value) {
    return GSON.toJsonTree(value);
  }

  /** Parses the value of one member from text. Enum constants are matched case-insensitively. */
  public static <T> T readValue(String member, String text, Class<T> type) {
    return type.cast(bind(new JsonPrimitive(text), type, member));
  }

  /** Parses a request body. An empty body is treated as an empty object. */
  public static <T> T readBody(String text, Class<T> type) {
    try {
      return type.cast(
          bind(GSON.fromJson(text.isBlank() ? "{}" : text, JsonElement.class), type, ""));
    } catch (JsonParseException e) {
      Matcher position =
          Pattern.compile("at line \\d+ column \\d+").matcher(String.valueOf(e.getMessage()));
      throw RefusedException.invalid(
          "The body is not valid JSON" + (position.find() ? ", " + position.group() : "") + ".");
    }
  }

  /** Parses query parameters. The items of a list are separated by commas. */
  public static <T> T readQuery(Map<String, String> query, Class<T> type) {
    JsonObject object = new JsonObject();
    query.forEach(object::addProperty);
    for (JsonShape.Member member : new JsonShape.RecordOf(type).all()) {
      if (query.containsKey(member.name())
          && JsonShape.of(member.type()) instanceof JsonShape.ListOf) {
        object.add(member.name(), GSON.toJsonTree(query.get(member.name()).split(",")));
      }
    }
    return type.cast(bind(object, type, ""));
  }

  private static Object bind(JsonElement json, Type type, String path) {
    JsonShape shape = JsonShape.of(type);
    if (shape instanceof JsonShape.RecordOf members && json instanceof JsonObject object) {
      return bindMembers(object, members, path.isEmpty() ? "" : path + ".");
    }
    if (shape instanceof JsonShape.MapOf map && json instanceof JsonObject object) {
      Map<String, Object> values = new LinkedHashMap<>();
      object
          .asMap()
          .forEach((key, value) -> values.put(key, bind(value, map.value(), path + "." + key)));
      return values;
    }
    if (shape instanceof JsonShape.ListOf list && json instanceof JsonArray array) {
      return array.asList().stream().map(item -> bind(item, list.item(), path + "[]")).toList();
    }
    return (json instanceof JsonPrimitive primitive
            ? parse(primitive.getAsString(), shape)
            : Optional.empty())
        .orElseThrow(
            () ->
                RefusedException.invalid(
                    "%s must be %s."
                        .formatted(
                            path.isEmpty() ? "The body" : "'" + path + "'", expected(shape))));
  }

  private static Optional<?> parse(String text, JsonShape shape) {
    if (shape instanceof JsonShape.EnumOf choice) {
      return choice.constants().stream()
          .filter(constant -> constant.name().equalsIgnoreCase(text))
          .findFirst();
    }
    Class<?> type = shape instanceof JsonShape.Scalar scalar ? scalar.type() : Void.class;
    Optional<String> given = Optional.of(text);
    if (type == Boolean.class) {
      return given.filter(Set.of("true", "false")::contains).map(Boolean::valueOf);
    }
    if (type == Integer.class) {
      return given.filter(Pattern.compile("\\d{1,9}").asMatchPredicate()).map(Integer::valueOf);
    }
    if (type == Long.class) {
      return given.filter(Pattern.compile("\\d{1,18}").asMatchPredicate()).map(Long::valueOf);
    }
    return given.filter(any -> type == String.class);
  }

  private static String expected(JsonShape shape) {
    if (shape instanceof JsonShape.Scalar scalar) {
      return scalar.type() == String.class
          ? "text"
          : scalar.type() == Boolean.class
              ? "true or false"
              : "a whole number that is not negative";
    }
    return shape instanceof JsonShape.EnumOf choice
        ? "one of " + choice.constants()
        : shape instanceof JsonShape.ListOf ? "an array" : "an object";
  }

  private static Object bindMembers(JsonObject object, JsonShape.RecordOf shape, String prefix) {
    List<JsonShape.Member> members = shape.all();
    List<String> names = members.stream().map(JsonShape.Member::name).toList();
    for (String name : object.keySet()) {
      if (!names.contains(name)) {
        throw RefusedException.invalid(
            "'%s%s' is not known here. %s"
                .formatted(
                    prefix,
                    name,
                    names.isEmpty()
                        ? "This request takes nothing."
                        : "These are: " + String.join(", ", names) + "."));
      }
    }
    List<Object> values = new ArrayList<>();
    for (JsonShape.Member member : members) {
      Optional<Object> value =
          Optional.ofNullable(object.get(member.name()))
              .filter(json -> !json.isJsonNull())
              .map(json -> bind(json, member.type(), prefix + member.name()));
      values.add(
          member.isOptional()
              ? value
              : value.orElseThrow(
                  () ->
                      RefusedException.invalid(
                          "'%s%s' is missing.".formatted(prefix, member.name()))));
    }
    return shape.create(values);
  }
}

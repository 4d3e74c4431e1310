package dev.headway.api.json;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import java.lang.reflect.Type;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Reads a server's reply into the API's records. Unlike a request, a reply may have members that
 * this release does not know, and they are ignored.
 */
public final class ReplyReader {
  private ReplyReader() {}

  /**
   * Reads a record. Throws a {@link JsonParseException} that names the member if one is missing or
   * invalid.
   */
  public static <T> T read(JsonElement json, Class<T> type) {
    return type.cast(read(json, type, "the reply"));
  }

  public static <T> Page<T> readPage(JsonObject json, Class<T> type) {
    if (!(json.get("items") instanceof JsonArray items)) {
      throw unexpected("'items'");
    }
    return new Page<>(
        items.asList().stream().map(item -> read(item, type)).toList(),
        Optional.ofNullable(json.get("next")).map(next -> read(next, String.class)));
  }

  private static Object read(JsonElement json, Type type, String member) {
    JsonShape shape = JsonShape.of(type);
    if (shape instanceof JsonShape.RecordOf members && json instanceof JsonObject object) {
      return members.create(members.all().stream().map(one -> readMember(object, one)).toList());
    }
    if (shape instanceof JsonShape.MapOf map && json instanceof JsonObject object) {
      Map<String, Object> values = new LinkedHashMap<>();
      object.asMap().forEach((key, value) -> values.put(key, read(value, map.value(), member)));
      return values;
    }
    if (shape instanceof JsonShape.ListOf list && json instanceof JsonArray array) {
      return array.asList().stream().map(item -> read(item, list.item(), member)).toList();
    }
    try {
      if (shape instanceof JsonShape.EnumOf choice && json instanceof JsonPrimitive name) {
        return choice.constants().stream()
            .filter(constant -> constant.name().equals(name.getAsString()))
            .findFirst()
            .orElseThrow(() -> unexpected(member));
      }
      if (shape instanceof JsonShape.Scalar scalar && json instanceof JsonPrimitive value) {
        return readScalar(value, scalar.type());
      }
    } catch (NumberFormatException | DateTimeException malformed) {
      throw unexpected(member);
    }
    throw unexpected(member);
  }

  private static Object readMember(JsonObject object, JsonShape.Member member) {
    Optional<Object> value =
        Optional.ofNullable(object.get(member.name()))
            .filter(json -> !json.isJsonNull())
            .map(json -> read(json, member.type(), "'" + member.name() + "'"));
    return member.isOptional()
        ? value
        : value.orElseThrow(
            () -> new JsonParseException("'%s' is missing".formatted(member.name())));
  }

  private static Object readScalar(JsonPrimitive value, Class<?> type) {
    if (type == Boolean.class) {
      return value.getAsBoolean();
    }
    if (type == Integer.class) {
      return value.getAsInt();
    }
    if (type == Double.class) {
      return value.getAsDouble();
    }
    if (type == Long.class) {
      return value.getAsLong();
    }
    return type == Instant.class ? Instant.parse(value.getAsString()) : value.getAsString();
  }

  private static JsonParseException unexpected(String member) {
    return new JsonParseException(member + " has an unexpected value");
  }
}

package dev.headway.cli.client;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** An object in a reply of the server's. */
record Json(JsonObject object) {
  static Json parse(String text) {
    return new Json(
        text.isBlank() ? new JsonObject() : JsonParser.parseString(text).getAsJsonObject());
  }

  boolean has(String name) {
    return object.has(name) && !object.get(name).isJsonNull();
  }

  /** Empty if the member is left out. */
  String text(String name) {
    return has(name) ? object.get(name).getAsString() : "";
  }

  List<Json> list(String name) {
    return elements(name).map(element -> new Json(element.getAsJsonObject())).toList();
  }

  /** Empty if the member is left out. */
  Json child(String name) {
    return new Json(has(name) ? object.getAsJsonObject(name) : new JsonObject());
  }

  /** For an object whose members are all plain values. */
  Map<String, String> asMap() {
    Map<String, String> values = new LinkedHashMap<>();
    object.keySet().forEach(name -> values.put(name, text(name)));
    return values;
  }

  List<String> texts(String name) {
    return elements(name).map(JsonElement::getAsString).toList();
  }

  /** A list of texts, with commas between them. */
  String joined(String name) {
    return String.join(", ", texts(name));
  }

  Optional<Instant> time(String name) {
    return has(name) ? Optional.of(Instant.parse(text(name))) : Optional.empty();
  }

  /** In this machine's zone. */
  String localTime(String name) {
    return time(name)
        .map(
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT)
                    .withZone(ZoneId.systemDefault())
                ::format)
        .orElse("");
  }

  private Stream<JsonElement> elements(String name) {
    return has(name) ? object.getAsJsonArray(name).asList().stream() : Stream.empty();
  }
}

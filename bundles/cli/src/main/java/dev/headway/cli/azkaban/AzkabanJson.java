package dev.headway.cli.azkaban;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A JSON object from an Azkaban reply. Members may be missing, because they differ between
 * Azkaban's releases.
 */
record AzkabanJson(JsonObject object) {

  boolean has(String name) {
    return object.has(name) && !object.get(name).isJsonNull();
  }

  /** Returns a member as text, or the empty string if it is missing. */
  String text(String name) {
    return has(name) ? object.get(name).getAsString() : "";
  }

  List<AzkabanJson> list(String name) {
    return elements(name).map(element -> new AzkabanJson(element.getAsJsonObject())).toList();
  }

  /** Returns a member that is an object, or an empty object if it is missing. */
  AzkabanJson child(String name) {
    return new AzkabanJson(has(name) ? object.getAsJsonObject(name) : new JsonObject());
  }

  /** Returns the members as text. They must all be primitive values. */
  Map<String, String> asMap() {
    Map<String, String> values = new LinkedHashMap<>();
    object.keySet().forEach(name -> values.put(name, text(name)));
    return values;
  }

  List<String> texts(String name) {
    return elements(name).map(JsonElement::getAsString).toList();
  }

  private Stream<JsonElement> elements(String name) {
    return has(name) ? object.getAsJsonArray(name).asList().stream() : Stream.empty();
  }
}

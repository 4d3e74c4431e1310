package dev.headway.cli.azkaban;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** An object in a reply of Azkaban's, whose members differ between its releases. */
record AzkabanJson(JsonObject object) {

  boolean has(String name) {
    return object.has(name) && !object.get(name).isJsonNull();
  }

  /** Empty if the member is left out. */
  String text(String name) {
    return has(name) ? object.get(name).getAsString() : "";
  }

  List<AzkabanJson> list(String name) {
    return elements(name).map(element -> new AzkabanJson(element.getAsJsonObject())).toList();
  }

  /** Empty if the member is left out. */
  AzkabanJson child(String name) {
    return new AzkabanJson(has(name) ? object.getAsJsonObject(name) : new JsonObject());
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

  private Stream<JsonElement> elements(String name) {
    return has(name) ? object.getAsJsonArray(name).asList().stream() : Stream.empty();
  }
}

package dev.headway.cli.azkaban.source;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.headway.core.RefusedException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A JSON object from an Azkaban reply. Members may be missing, because they differ between
 * Azkaban's releases. A member of the wrong type causes a refusal that names it.
 */
public record AzkabanJson(JsonObject object) {

  public boolean has(String name) {
    return object.has(name) && !object.get(name).isJsonNull();
  }

  /** Returns a member as text, or the empty string if it is missing. */
  public String text(String name) {
    return read(name, JsonElement::getAsString, "");
  }

  /**
   * Returns a member as a number, or -1 if it is missing, which is how Azkaban writes an unset
   * time.
   */
  public long number(String name) {
    return read(name, JsonElement::getAsLong, -1L);
  }

  public boolean isTrue(String name) {
    return text(name).equals("true");
  }

  /** Returns a member that is an object, or an empty object if it is missing. */
  public AzkabanJson child(String name) {
    return new AzkabanJson(read(name, JsonElement::getAsJsonObject, new JsonObject()));
  }

  public List<AzkabanJson> list(String name) {
    return each(name, element -> new AzkabanJson(element.getAsJsonObject()));
  }

  public List<String> texts(String name) {
    return each(name, JsonElement::getAsString);
  }

  /** Converts each element of a member that is an array. */
  public <T> List<T> each(String name, Function<JsonElement, T> converter) {
    return read(
        name, array -> array.getAsJsonArray().asList().stream().map(converter).toList(), List.of());
  }

  /** Returns the members as text. They must all be primitive values. */
  public Map<String, String> asMap() {
    Map<String, String> values = new LinkedHashMap<>();
    object.keySet().forEach(name -> values.put(name, text(name)));
    return values;
  }

  private <T> T read(String name, Function<JsonElement, T> converter, T otherwise) {
    try {
      return has(name) ? converter.apply(object.get(name)) : otherwise;
    } catch (IllegalStateException | UnsupportedOperationException | NumberFormatException e) {
      throw RefusedException.unavailable(
          "Azkaban's reply has a '%s' of an unknown form.".formatted(name), e);
    }
  }
}

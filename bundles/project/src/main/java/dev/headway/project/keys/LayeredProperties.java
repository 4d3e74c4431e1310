package dev.headway.project.keys;

import dev.headway.core.project.Property;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Maps of properties that are stacked without being copied. The top layer takes precedence. */
public final class LayeredProperties {
  public static final LayeredProperties NONE = new LayeredProperties(Map.of(), null);

  private final Map<String, Property> top;
  private final @Nullable LayeredProperties below;

  private LayeredProperties(Map<String, Property> top, @Nullable LayeredProperties below) {
    this.top = top;
    this.below = below;
  }

  /** Returns these layers with the given keys on top. */
  public LayeredProperties with(Map<String, Property> keys) {
    return keys.isEmpty() ? this : new LayeredProperties(keys, top.isEmpty() ? null : this);
  }

  public @Nullable Property get(String key) {
    for (LayeredProperties layer = this; layer != null; layer = layer.below) {
      Property property = layer.top.get(key);
      if (property != null) {
        return property;
      }
    }
    return null;
  }

  public @Nullable Property unlessBlank(String key) {
    Property property = get(key);
    return property == null || property.value().isBlank() ? null : property;
  }

  public boolean isTrue(String key) {
    Property property = get(key);
    return property != null && Boolean.parseBoolean(property.value().strip());
  }

  /** Returns the keys of every layer. A key that is overridden appears more than once. */
  public Stream<String> keys() {
    return Stream.iterate(this, Objects::nonNull, layer -> layer.below)
        .flatMap(layer -> layer.top.keySet().stream());
  }
}

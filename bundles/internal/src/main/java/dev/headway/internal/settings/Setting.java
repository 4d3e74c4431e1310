package dev.headway.internal.settings;

import dev.headway.core.Settings;
import java.util.Optional;
import java.util.function.Function;

/**
 * The one declaration of a setting: its key, type, default and meaning. Code reads the value
 * through it, and the settings file and the reference page are generated from it.
 *
 * @param type the name of its type, for the reference page
 * @param defaultValue as it would be written in the file. Without one, the value is an Optional
 * @param reader parses the value, and refuses one of another type
 */
public record Setting<T>(
    String key,
    String type,
    Optional<String> defaultValue,
    String meaning,
    Function<Settings, T> reader) {
  /** The value that the site has set, or else the default. */
  public T from(Settings settings) {
    return reader.apply(settings);
  }

  public boolean isSetIn(Settings settings) {
    return settings.text(key).isPresent();
  }

  /** The key, since messages name a setting by it. */
  @Override
  public String toString() {
    return key;
  }
}

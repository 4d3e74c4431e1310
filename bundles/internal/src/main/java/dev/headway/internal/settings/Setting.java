package dev.headway.internal.settings;

import dev.headway.core.Settings;
import java.util.Optional;
import java.util.function.Function;

/**
 * The single declaration of a setting: its key, type, default and description. Code reads the value
 * through it, and the settings file and the reference page are generated from it.
 *
 * @param type the name of its type, for the reference page
 * @param defaultValue as it would be written in the file. If there is no default, the setting's
 *     value is an Optional
 * @param reader parses the value, and refuses a value of the wrong type
 */
public record Setting<T>(
    String key,
    String type,
    Optional<String> defaultValue,
    String description,
    Function<Settings, T> reader) {
  /** The value that the site has set, or else the default. */
  public T from(Settings settings) {
    return reader.apply(settings);
  }

  public boolean isSetIn(Settings settings) {
    return settings.text(key).isPresent();
  }

  /** Returns the key, because messages refer to a setting by its key. */
  @Override
  public String toString() {
    return key;
  }
}

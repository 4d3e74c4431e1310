package dev.headway.internal.settings;

import dev.headway.core.Durations;
import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Declares, in order, the settings under one heading of the settings file. */
public final class SettingGroup {
  private final String title;
  private final List<Setting<?>> declared = new ArrayList<>();

  SettingGroup(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  public List<Setting<?>> settings() {
    return List.copyOf(declared);
  }

  Setting<String> text(String key, String defaultValue, String description) {
    return add(
        key,
        "text",
        defaultValue,
        description,
        settings -> settings.text(key).orElse(defaultValue));
  }

  Setting<Optional<String>> text(String key, String description) {
    return add(key, "text", null, description, settings -> settings.text(key));
  }

  Setting<Path> path(String key, String defaultValue, String description) {
    return add(
        key,
        "path",
        defaultValue,
        description,
        settings -> settings.home().resolve(settings.text(key).orElse(defaultValue)));
  }

  Setting<Optional<Path>> path(String key, String description) {
    return add(
        key,
        "path",
        null,
        description,
        settings -> settings.text(key).map(settings.home()::resolve));
  }

  Setting<Boolean> flag(String key, boolean defaultValue, String description) {
    return add(
        key,
        "true or false",
        Boolean.toString(defaultValue),
        description,
        settings -> settings.flag(key, defaultValue));
  }

  Setting<Integer> number(String key, int defaultValue, String description) {
    return add(
        key,
        "number",
        Integer.toString(defaultValue),
        description,
        settings -> settings.number(key, defaultValue));
  }

  Setting<Optional<Integer>> number(String key, String description) {
    return add(
        key,
        "number",
        null,
        description,
        settings -> settings.text(key).map(any -> settings.number(key, 0)));
  }

  Setting<Long> milliseconds(String key, long defaultValue, String description) {
    return add(
        key,
        "milliseconds",
        Long.toString(defaultValue),
        description,
        settings -> settings.largeNumber(key, defaultValue));
  }

  Setting<Duration> duration(String key, String defaultValue, String description) {
    Duration parsed = Durations.parse(defaultValue).orElseThrow();
    return add(
        key, "duration", defaultValue, description, settings -> settings.duration(key, parsed));
  }

  Setting<Long> size(String key, String defaultValue, String description) {
    long parsed = Settings.parseSize(defaultValue).orElseThrow();
    return add(key, "size", defaultValue, description, settings -> settings.bytes(key, parsed));
  }

  Setting<Optional<Long>> size(String key, String description) {
    return add(
        key,
        "size",
        null,
        description,
        settings -> settings.text(key).map(any -> settings.bytes(key, 0)));
  }

  /** The first choice is the default. */
  Setting<String> choice(String key, List<String> choices, String description) {
    String expected =
        String.join(", ", choices.subList(0, choices.size() - 1))
            + " or "
            + choices.get(choices.size() - 1);
    return add(
        key,
        expected,
        choices.get(0),
        description,
        settings -> {
          String value = settings.text(key).orElse(choices.get(0));
          if (!choices.contains(value.toLowerCase(Locale.ROOT))) {
            throw RefusedException.invalid(
                "The setting %s must be %s, not '%s'.".formatted(key, expected, value));
          }
          return value.toLowerCase(Locale.ROOT);
        });
  }

  private <T> Setting<T> add(
      String key,
      String type,
      @Nullable String defaultValue,
      String description,
      Function<Settings, T> reader) {
    Setting<T> setting =
        new Setting<>(key, type, Optional.ofNullable(defaultValue), description, reader);
    declared.add(setting);
    return setting;
  }
}

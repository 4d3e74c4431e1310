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

  Setting<String> text(String key, String otherwise, String meaning) {
    return add(key, "text", otherwise, meaning, settings -> settings.text(key).orElse(otherwise));
  }

  Setting<Optional<String>> text(String key, String meaning) {
    return add(key, "text", null, meaning, settings -> settings.text(key));
  }

  Setting<Path> path(String key, String otherwise, String meaning) {
    return add(
        key,
        "path",
        otherwise,
        meaning,
        settings -> settings.home().resolve(settings.text(key).orElse(otherwise)));
  }

  Setting<Optional<Path>> path(String key, String meaning) {
    return add(
        key, "path", null, meaning, settings -> settings.text(key).map(settings.home()::resolve));
  }

  Setting<Boolean> flag(String key, boolean otherwise, String meaning) {
    return add(
        key,
        "true or false",
        Boolean.toString(otherwise),
        meaning,
        settings -> settings.flag(key, otherwise));
  }

  Setting<Integer> number(String key, int otherwise, String meaning) {
    return add(
        key,
        "number",
        Integer.toString(otherwise),
        meaning,
        settings -> settings.number(key, otherwise));
  }

  Setting<Optional<Integer>> number(String key, String meaning) {
    return add(
        key,
        "number",
        null,
        meaning,
        settings -> settings.text(key).map(any -> settings.number(key, 0)));
  }

  Setting<Long> milliseconds(String key, long otherwise, String meaning) {
    return add(
        key,
        "milliseconds",
        Long.toString(otherwise),
        meaning,
        settings -> settings.largeNumber(key, otherwise));
  }

  Setting<Duration> duration(String key, String otherwise, String meaning) {
    Duration parsed = Durations.parse(otherwise).orElseThrow();
    return add(key, "duration", otherwise, meaning, settings -> settings.duration(key, parsed));
  }

  Setting<Long> size(String key, String otherwise, String meaning) {
    long parsed = Settings.parseSize(otherwise).orElseThrow();
    return add(key, "size", otherwise, meaning, settings -> settings.bytes(key, parsed));
  }

  Setting<Optional<Long>> size(String key, String meaning) {
    return add(
        key,
        "size",
        null,
        meaning,
        settings -> settings.text(key).map(any -> settings.bytes(key, 0)));
  }

  /** The first choice is the default. */
  Setting<String> choice(String key, List<String> choices, String meaning) {
    String expected =
        String.join(", ", choices.subList(0, choices.size() - 1))
            + " or "
            + choices.get(choices.size() - 1);
    return add(
        key,
        expected,
        choices.get(0),
        meaning,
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
      @Nullable String otherwise,
      String meaning,
      Function<Settings, T> reader) {
    Setting<T> setting = new Setting<>(key, type, Optional.ofNullable(otherwise), meaning, reader);
    declared.add(setting);
    return setting;
  }
}

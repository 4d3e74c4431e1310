package dev.headway.runtime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.headway.core.notice.Notifier;
import dev.headway.core.project.Property;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.settings.ServerSettings;
import dev.headway.internal.settings.SettingCatalog;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** The home's {@code conf/headway.properties}. */
record SettingsFile(Path file) {

  /**
   * Writes the template if the home has no settings file. Only its owner may read it, because it
   * will contain passwords.
   */
  void writeTemplate() throws IOException {
    if (!Files.exists(file)) {
      Files.createDirectories(requireNonNull(file.getParent()));
      Home.writePrivately(file, SettingCatalog.template());
    }
  }

  /** Appends settings under a comment, after writing the template if there is no file. */
  void append(String comment, Map<String, String> values) throws IOException {
    writeTemplate();
    Properties properties = new Properties();
    properties.putAll(values);
    ByteArrayOutputStream escaped = new ByteArrayOutputStream();
    properties.store(escaped, null);
    Files.write(
        file,
        Stream.concat(
                Stream.of("", "", "### " + comment),
                escaped.toString(ISO_8859_1).lines().filter(line -> !line.startsWith("#")).sorted())
            .toList(),
        StandardOpenOption.APPEND);
  }

  Map<String, String> read(ProjectReader reader, Consumer<String> warnings) throws IOException {
    if (!Files.exists(file)) {
      return new HashMap<>();
    }
    Map<String, Property> properties = reader.readProperties(file);
    List<String> known = SettingCatalog.keys();
    properties.entrySet().stream()
        .filter(
            entry ->
                !known.contains(entry.getKey())
                    && !entry.getKey().startsWith(Notifier.PREFIX)
                    && !entry.getKey().startsWith("plugin."))
        .sorted(Comparator.comparingInt(entry -> entry.getValue().origin().line()))
        .forEach(
            entry ->
                warnings.accept(
                    "%s: '%s' is not a setting of Headway's, and has no effect.%s"
                        .formatted(
                            entry.getValue().origin(),
                            entry.getKey(),
                            suggestion(entry.getKey(), known))));
    Map<String, String> values = Property.values(properties);
    boolean isSecure =
        Boolean.parseBoolean(values.getOrDefault(ServerSettings.USE_TLS.key(), "").strip());
    Optional.ofNullable(
            values.get(
                (isSecure ? ServerSettings.AZKABAN_TLS_PORT : ServerSettings.AZKABAN_PORT).key()))
        .ifPresent(port -> values.putIfAbsent(ServerSettings.PORT.key(), port));
    return values;
  }

  private static String suggestion(String key, List<String> known) {
    LevenshteinDistance nearby = new LevenshteinDistance(2);
    return known.stream()
        .filter(other -> nearby.apply(key, other) >= 0)
        .min(Comparator.comparing(other -> nearby.apply(key, other)))
        .map(" Did you mean '%s'?"::formatted)
        .orElse("");
  }
}

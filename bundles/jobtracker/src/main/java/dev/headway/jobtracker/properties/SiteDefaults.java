package dev.headway.jobtracker.properties;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.project.Property;
import dev.headway.internal.io.Folders;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.settings.RunSettings;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The properties that a site gives to every job, and to every job of a type. */
public record SiteDefaults(
    Map<String, Property> common,
    Map<String, Map<String, Property>> byType,
    Map<String, String> proxyUserByType) {
  private static final String COMMON = "common.properties";
  private static final String PROXY_USERS = "default-proxy-users.properties";
  private static final String OF_TYPE = "plugin.properties";

  /** Reads the defaults from the same files that Azkaban uses. */
  public static SiteDefaults read(Settings settings, ProjectReader reader) throws IOException {
    Map<String, Property> common = new HashMap<>();
    Optional<Path> global = RunSettings.GLOBAL_PROPERTIES.from(settings);
    if (global.isPresent()) {
      if (!Files.isRegularFile(global.get())) {
        throw RefusedException.invalid(
            "The setting executor.global.properties names %s, which is not a file."
                .formatted(global.get()));
      }
      common.putAll(reader.readProperties(global.get()));
    }
    Map<String, Map<String, Property>> byType = new HashMap<>();
    Path jobTypes = settings.home().resolve("jobtypes");
    if (Files.isDirectory(jobTypes)) {
      common.putAll(readIfPresent(jobTypes.resolve(COMMON), reader));
      try (DirectoryStream<Path> folders = Files.newDirectoryStream(jobTypes, Files::isDirectory)) {
        for (Path folder : folders) {
          byType.put(
              String.valueOf(folder.getFileName()), readIfPresent(folder.resolve(OF_TYPE), reader));
        }
      }
    }
    return new SiteDefaults(
        common, byType, Property.values(readIfPresent(jobTypes.resolve(PROXY_USERS), reader)));
  }

  /** Returns the files that {@link #read} reads if they exist. */
  static List<Path> files(Settings settings) {
    Path jobTypes = settings.home().resolve("jobtypes");
    return Stream.of(
            RunSettings.GLOBAL_PROPERTIES.from(settings).stream(),
            Stream.of(jobTypes.resolve(COMMON), jobTypes.resolve(PROXY_USERS)),
            Folders.entries(jobTypes).map(folder -> folder.resolve(OF_TYPE)))
        .flatMap(files -> files)
        .toList();
  }

  private static Map<String, Property> readIfPresent(Path file, ProjectReader reader)
      throws IOException {
    return Files.isRegularFile(file) ? reader.readProperties(file) : Map.of();
  }

  /** Every key that the site sets for some job. */
  public Set<String> keys() {
    Set<String> keys = new HashSet<>(common.keySet());
    byType.values().forEach(defaults -> keys.addAll(defaults.keySet()));
    return keys;
  }
}

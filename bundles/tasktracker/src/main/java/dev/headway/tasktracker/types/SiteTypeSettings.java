package dev.headway.tasktracker.types;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.project.PropertyResolver;
import dev.headway.internal.settings.EngineSettings;
import dev.headway.internal.settings.IsolationSettings;
import dev.headway.internal.settings.Setting;
import dev.headway.internal.settings.UploadSettings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The site's settings for job types, from private files that are laid out like Azkaban's plugin
 * directories.
 *
 * @param common the settings that apply to every type
 * @param folders the folder of each type that has one, by the type's name
 * @param unreadable the reasons why files could not be read, by file name
 */
record SiteTypeSettings(
    Map<String, String> common, Map<String, Folder> folders, Map<String, String> unreadable) {
  static final String PRIVATE = "private.properties";
  static final String DEFAULTS = "plugin.properties";
  static final SiteTypeSettings NONE = new SiteTypeSettings(Map.of(), Map.of(), Map.of());

  /** The server's settings that every job type also gets as its own. */
  private static final List<Setting<?>> SHARED =
      List.of(
          UploadSettings.MAX_XMS,
          UploadSettings.MAX_XMX,
          IsolationSettings.EXECUTE_AS_USER,
          IsolationSettings.READABLE,
          IsolationSettings.WRITABLE,
          IsolationSettings.RESTRICT_PROXY_USERS,
          IsolationSettings.FORBIDDEN_ACCOUNTS,
          EngineSettings.JAVA_HOME,
          EngineSettings.CACHE,
          EngineSettings.MAVEN_SETTINGS);

  private static final String ALIAS = "headway.alias";
  private static final String CLASS = "jobtype.class";

  private static final Map<String, String> AZKABAN_CLASSES =
      Map.of(
          "azkaban.jobExecutor.ProcessJob", "command",
          "azkaban.jobExecutor.JavaProcessJob", "javaprocess",
          "azkaban.jobExecutor.NoopJob", "noop",
          "azkaban.jobtype.JavaJob", "java",
          "azkaban.jobtype.HadoopJavaJob", "hadoopJava",
          "azkaban.jobtype.HadoopShell", "hadoopShell",
          "azkaban.jobtype.HadoopHiveJob", "hive",
          "azkaban.jobtype.HadoopSparkJob", "spark",
          "azkaban.jobtype.HadoopPigJob", "pig");

  /**
   * The settings folder of one type.
   *
   * @param base the type that runs its jobs, which is the type itself unless it is an alias
   * @param settings the common settings, overridden by those of the base type and then by its own
   */
  record Folder(String base, Map<String, String> settings) {
    /** Returns the error message for when no bundle offers the base type. */
    String whyUnusable() {
      return settings.containsKey(CLASS)
              && !settings.containsKey(ALIAS)
              && !AZKABAN_CLASSES.containsKey(settings.get(CLASS).strip())
          ? "Its jobtype.class, %s, is a plugin for Azkaban, which Headway cannot load. Set headway.alias to a type that does the same, or write a bundle."
              .formatted(settings.get(CLASS).strip())
          : "No bundle offers the type '%s'.".formatted(base);
    }
  }

  static SiteTypeSettings read(Settings settings, ProjectReader reader, PropertyResolver resolver)
      throws IOException {
    Path root = settings.home().resolve("jobtypes");
    Map<String, String> unreadable = new TreeMap<>();
    Function<Path, Map<String, Property>> read =
        file -> {
          try {
            return Files.isRegularFile(file) ? reader.readProperties(file) : Map.of();
          } catch (IOException | RefusedException e) {
            unreadable.put(
                root.relativize(file).toString(), "It cannot be read: " + e.getMessage());
            return Map.of();
          }
        };
    Map<String, Property> common = new HashMap<>();
    for (Setting<?> shared : SHARED) {
      settings
          .text(shared.key())
          .or(shared::defaultValue)
          .ifPresent(
              value ->
                  common.put(
                      shared.key(), new Property(value, Location.of("conf/headway.properties"))));
    }
    common.putAll(read.apply(root.resolve("commonprivate.properties")));

    ZonedDateTime now = ZonedDateTime.now(settings.clock());
    Map<String, Folder> folders = new TreeMap<>();
    for (File folder :
        requireNonNullElse(
            root.toFile().listFiles(file -> new File(file, PRIVATE).isFile() && !file.isHidden()),
            new File[0])) {
      Map<String, Property> own = read.apply(folder.toPath().resolve(PRIVATE));
      String base =
          value(own, ALIAS)
              .or(() -> value(own, CLASS).map(AZKABAN_CLASSES::get))
              .orElse(folder.getName());
      Map<String, Property> layers = new HashMap<>(common);
      layers.putAll(read.apply(root.resolve(base.replaceAll("[/\0]", "_")).resolve(PRIVATE)));
      layers.putAll(own);
      layers.put("plugin.dir", new Property(folder.getPath(), Location.of("generated by Headway")));
      folders.put(folder.getName(), new Folder(base, resolve(layers, resolver, now)));
    }
    return new SiteTypeSettings(resolve(common, resolver, now), folders, unreadable);
  }

  private static Optional<String> value(Map<String, Property> properties, String key) {
    return Optional.ofNullable(properties.get(key))
        .map(property -> property.value().strip())
        .filter(value -> !value.isEmpty());
  }

  private static Map<String, String> resolve(
      Map<String, Property> properties, PropertyResolver resolver, ZonedDateTime now) {
    Map<String, String> values = new HashMap<>();
    properties.forEach(
        (key, property) -> {
          try {
            values.put(key, resolver.resolve(key, properties, now).orElseThrow());
          } catch (InvalidJobException e) {
            // Keep the value as written. Files from Azkaban refer to properties that only Azkaban
            // defines, mostly in keys that Headway never reads.
            values.put(key, property.value());
          }
        });
    return Map.copyOf(values);
  }

  Folder of(String type) {
    return folders.getOrDefault(type, new Folder(type, common));
  }
}

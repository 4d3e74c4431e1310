package dev.headway.internal.settings;

import java.nio.file.Path;
import java.util.Optional;

/** Settings for the Hadoop, Hive and Spark that Headway fetches. */
public final class EngineSettings {
  static final SettingGroup GROUP = new SettingGroup("Engines");

  public static final Setting<Optional<Path>> JAVA_HOME =
      GROUP.path(
          "headway.engine.java.home",
          "Engines and users' classes run on the Java runtime in this folder. By default they use the one that runs Headway.");

  public static final Setting<Optional<Path>> CACHE =
      GROUP.path(
          "headway.engine.cache",
          "Fetched engines are kept in this folder. The default is ~/.cache/headway/engines.");

  public static final Setting<Optional<Path>> MAVEN_SETTINGS =
      GROUP.path(
          "headway.engine.maven.settings",
          "Engines are fetched with this Maven settings file. The default is ~/.m2/settings.xml.");

  private EngineSettings() {}
}

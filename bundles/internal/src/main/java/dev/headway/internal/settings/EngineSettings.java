package dev.headway.internal.settings;

import java.nio.file.Path;
import java.util.Optional;

/** The Hadoop, Hive and Spark that Headway fetches. */
public final class EngineSettings {
  static final SettingGroup GROUP = new SettingGroup("Engines");

  public static final Setting<Optional<Path>> JAVA_HOME =
      GROUP.path(
          "headway.engine.java.home",
          "The Java runtime for engines and users' classes. The default is Headway's own.");

  public static final Setting<Optional<Path>> CACHE =
      GROUP.path(
          "headway.engine.cache",
          "Where fetched engines are kept. The default is ~/.cache/headway/engines.");

  public static final Setting<Optional<Path>> MAVEN_SETTINGS =
      GROUP.path(
          "headway.engine.maven.settings",
          "The Maven settings with which engines are fetched. The default is ~/.m2/settings.xml.");

  private EngineSettings() {}
}

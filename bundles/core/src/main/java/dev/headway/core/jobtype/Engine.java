package dev.headway.core.jobtype;

import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A release of a program such as Hadoop or Spark, whose exact jars Headway pins and can download.
 *
 * @param name the name by which a job type asks for the engine, such as {@code hadoop}
 * @param version the engine's release number
 * @param bytes the total size of the engine's jars
 * @param newestJava the newest major version of Java that the engine runs on
 * @param home the folder in which the engine is installed. Like a site's own installation, it has
 *     the subfolders {@code bin} and {@code jars}
 */
public record Engine(String name, String version, long bytes, int newestJava, Path home) {
  /** The oldest major version of Java on which the pinned engines may be run. */
  public static final int OLDEST_JAVA = 17;

  /**
   * Returns whether the engine is installed. The home folder is created atomically, so it is never
   * incomplete.
   */
  public boolean isInstalled() {
    return Files.isDirectory(home);
  }

  /**
   * Returns a single class path entry that includes all the engine's jars, in the correct order.
   */
  public Path classPath() {
    return home.resolve("engine.jar");
  }
}

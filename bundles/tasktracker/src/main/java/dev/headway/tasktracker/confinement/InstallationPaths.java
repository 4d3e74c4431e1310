package dev.headway.tasktracker.confinement;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;

/**
 * The folders outside the home that this Headway process depends on.
 *
 * @param programs the installation folder that the process was started from
 * @param temporary the folders in which this and the account's other Headway processes keep
 *     temporary files
 */
public record InstallationPaths(List<Path> programs, List<Path> temporary) {
  /**
   * Reads the paths from the framework properties that the launcher sets. They are missing when an
   * IDE starts the bundles without the launcher.
   */
  public static InstallationPaths of(BundleContext context) {
    return new InstallationPaths(
        paths(context, "headway.installation"),
        paths(context, "headway.tmpdir", Constants.FRAMEWORK_STORAGE));
  }

  private static List<Path> paths(BundleContext context, String... properties) {
    return Stream.of(properties)
        .map(context::getProperty)
        .filter(Objects::nonNull)
        .map(Path::of)
        .toList();
  }
}

package dev.headway.tasktracker.confinement;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;

/**
 * The files of this process, outside its home.
 *
 * @param programs the folder that it was started from
 * @param temporary where it and the account's other Headway processes keep files while they run
 */
public record Installation(List<Path> programs, List<Path> temporary) {
  /** The launcher names both. An IDE starts the bundles without it. */
  public static Installation of(BundleContext context) {
    return new Installation(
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

package dev.headway.tasktracker.attempt;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import dev.headway.internal.project.AttemptProperties;
import dev.headway.internal.project.PropertyResolver;
import dev.headway.internal.worker.Action;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.types.JobTypeRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The properties of a launch, plus those that this worker adds. All expressions are evaluated with
 * the same current time.
 */
final class TaskProperties {
  static final String WORKING_DIRECTORY = "working.dir";

  private final Action.Launch launch;
  private final PropertyResolver resolver;
  private final ZonedDateTime now;
  private final Path directory;
  private final Map<String, Property> properties;
  private final Set<String> verbatim;

  TaskProperties(
      Action.Launch launch,
      Set<String> verbatimOfType,
      Path runDirectory,
      AttemptFiles files,
      WorkerContext worker)
      throws InvalidJobException {
    this.launch = launch;
    this.resolver = worker.resolver();
    this.now = now(launch, worker);
    this.properties = new HashMap<>(launch.properties());
    this.directory =
        workingDirectory(runDirectory.resolve(launch.directory()), properties, resolver, now);
    Map<String, String> paths =
        Map.of(
            WORKING_DIRECTORY,
            directory.toString(),
            "azkaban.job.log.file",
            files.output().toString(),
            "azkaban.job.attachment.file",
            files.attachment().toString(),
            "azkaban.job.metadata.file",
            launch.attempt() + ".meta");
    paths.forEach((key, path) -> properties.put(key, new Property(path, Location.GENERATED)));

    this.verbatim = new HashSet<>(verbatimOfType);
    verbatim.addAll(launch.verbatimKeys());
    verbatim.addAll(paths.keySet());
    properties.putAll(Property.from(Location.of("a secret of the project"), launch.secrets()));
    verbatim.addAll(launch.secrets().keySet());
  }

  private static ZonedDateTime now(Action.Launch launch, WorkerContext worker) {
    return worker.clock().instant().atZone(ZoneId.of(launch.zone()));
  }

  Path workingDirectory() {
    return directory;
  }

  /**
   * Returns the properties in the form in which they are stored with the attempt and shown to
   * users.
   */
  AttemptProperties forDisplay() {
    return AttemptProperties.of(properties, verbatim, launch.secrets(), resolver, now);
  }

  /** Resolves one property. Errors in unrelated properties do not affect it. */
  Optional<String> resolve(String key) throws InvalidJobException {
    return resolver.resolve(key, properties, verbatim, now);
  }

  Map<String, String> resolveFor(JobTypeDescription type) throws InvalidJobException {
    Map<String, String> resolved = resolver.resolveAll(properties, verbatim, now);
    for (PropertyDescription property : type.properties()) {
      if (property.required() && resolved.getOrDefault(property.key(), "").isBlank()) {
        throw new InvalidJobException(
            "A job of type %s needs the property '%s'.".formatted(launch.type(), property.key()));
      }
    }
    return Collections.unmodifiableMap(resolved);
  }

  /** Returns the version of its job type that the job asks for, if any. */
  static Optional<String> pinnedVersion(Action.Launch launch, WorkerContext worker)
      throws InvalidJobException {
    return launch.properties().containsKey(JobTypeRegistry.VERSION_KEY)
        ? worker
            .resolver()
            .resolve(JobTypeRegistry.VERSION_KEY, launch.properties(), now(launch, worker))
            .map(String::strip)
            .filter(version -> !version.isEmpty())
        : Optional.empty();
  }

  private static Path workingDirectory(
      Path standard, Map<String, Property> properties, PropertyResolver resolver, ZonedDateTime now)
      throws InvalidJobException {
    Property given = properties.get(WORKING_DIRECTORY);
    if (given == null) {
      return standard;
    }
    // Within its own value, ${working.dir} means the default working directory.
    properties.put(
        WORKING_DIRECTORY,
        new Property(given.value().replace("${" + WORKING_DIRECTORY + "}", "."), given.origin()));
    String value = resolver.resolve(WORKING_DIRECTORY, properties, now).orElse("").strip();
    Path directory = standard.resolve(value.replace('\0', ' ')).normalize();
    if (!directory.startsWith(standard) || !Files.isDirectory(directory)) {
      throw new InvalidJobException(
          "working.dir (%s) is '%s', which is not a folder inside the job's default directory."
              .formatted(given.origin(), value));
    }
    return directory;
  }
}

package dev.headway.tasktracker.attempt;

import static java.util.Objects.requireNonNull;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.internal.container.ContainerKeys;
import dev.headway.internal.container.ImageName;
import dev.headway.internal.project.ControlKey;
import dev.headway.internal.settings.ContainerSettings;
import dev.headway.internal.worker.Action;
import dev.headway.tasktracker.launch.ContainerRequest;
import dev.headway.tasktracker.launch.RemoteLauncher;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads what a job asks of its container, and refuses what the site does not allow. */
final class ContainerRequests {
  private ContainerRequests() {}

  static boolean namesImage(Action.Launch launch, WorkerContext worker) {
    return launch.properties().containsKey(ContainerKeys.IMAGE)
        && ContainerKeys.TYPES.contains(worker.jobTypes().baseOf(launch.type()));
  }

  /** Whether an absolute path is known to mean the same to a job as to its worker. */
  static boolean seesWorkersFiles(Action.Launch launch, WorkerContext worker, String path) {
    if (worker.launcher() instanceof RemoteLauncher) {
      return false;
    }
    return !namesImage(launch, worker)
        || requireNonNull(launch.properties().get(ContainerKeys.IMAGE)).value().isBlank()
        || ContainerSettings.mounts(worker.settings()).stream()
            .map(mount -> mount.split(":", -1))
            .anyMatch(
                parts ->
                    parts.length > 1
                        && parts[0].equals(parts[1])
                        && path.startsWith(parts[0].replaceFirst("/?$", "/")));
  }

  /** Returns empty if the job runs directly on the worker's machine. */
  static Optional<ContainerRequest> of(
      TaskContext task, WorkerContext worker, Consumer<String> warnings)
      throws InvalidJobException {
    Optional<String> image =
        task.property(ContainerKeys.IMAGE).filter(any -> ContainerKeys.TYPES.contains(task.type()));
    if (image.isEmpty() && !(worker.launcher() instanceof RemoteLauncher)) {
      if (task.property(ContainerKeys.CPUS).isPresent()) {
        warnings.accept(
            "headway.cpus does not limit this job, because it does not run in a container.");
      }
      return Optional.empty();
    }
    // A value from a secret or from another job's output has not been checked at the upload.
    try {
      ControlKey.ALL.stream()
          .filter(control -> ContainerKeys.ALL.contains(control.key()))
          .forEach(control -> control.check(task.properties()));
    } catch (RefusedException e) {
      throw new InvalidJobException(String.valueOf(e.getMessage()));
    }
    return Optional.of(
        new ContainerRequest(
            image.isPresent() ? allowed(image.get(), worker.settings()).toString() : null,
            task.property(ContainerKeys.MEMORY).flatMap(Settings::parseSize).orElse(0L),
            task.property(ContainerKeys.CPUS).flatMap(ContainerKeys::milliCpus).orElse(0L),
            task.property(ContainerKeys.TEMPLATE).orElse(null)));
  }

  private static ImageName allowed(String name, Settings settings) throws InvalidJobException {
    ImageName image =
        ImageName.parse(name)
            .orElseThrow(
                () -> new InvalidJobException("'%s' is not the name of an image.".formatted(name)));
    Optional<String> registries = ContainerSettings.REGISTRIES.from(settings);
    if (registries.isPresent()
        && Stream.of(registries.get().split("[,\\s]+")).noneMatch(image::isIn)) {
      throw new InvalidJobException(
          "The image %s is not in a registry that this site allows: %s."
              .formatted(image, registries.get()));
    }
    return image;
  }
}

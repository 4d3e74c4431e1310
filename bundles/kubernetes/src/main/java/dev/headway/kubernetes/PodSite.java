package dev.headway.kubernetes;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.container.ImageName;
import dev.headway.internal.settings.ContainerSettings;
import dev.headway.internal.settings.IsolationSettings;
import dev.headway.internal.settings.KubernetesSettings;
import dev.headway.internal.settings.WorkerSettings;
import dev.headway.tasktracker.launch.RemoteLauncher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * The site's settings for its Pods.
 *
 * @param claim the PersistentVolumeClaim that the worker shares with its Pods
 * @param claimRoot where the worker has that claim mounted
 * @param uid the owner of the worker's files, as which the Pods run
 * @param workerLabel marks this worker's Pods
 */
record PodSite(
    String image,
    Optional<String> claim,
    Path claimRoot,
    long uid,
    long gid,
    String workerLabel,
    Duration killGrace,
    String pullPolicy) {

  static PodSite of(RemoteLauncher.Worker worker) throws IOException {
    Settings settings = worker.settings();
    if (IsolationSettings.EXECUTE_AS_USER.from(settings)) {
      throw RefusedException.invalid(
          "A worker on Kubernetes cannot use %s. Choose a Pod's account in its template."
              .formatted(IsolationSettings.EXECUTE_AS_USER));
    }
    String image =
        KubernetesSettings.IMAGE
            .from(settings)
            .filter(name -> ImageName.parse(name).isPresent())
            .orElseThrow(
                () ->
                    RefusedException.invalid(
                        "A worker on Kubernetes needs the setting %s to name the image of the jobs that name none."
                            .formatted(KubernetesSettings.IMAGE)));
    Optional<String> claim = KubernetesSettings.SHARED_CLAIM.from(settings);
    Path root = KubernetesSettings.SHARED_PATH.from(settings).orElse(settings.home());
    if (claim.isPresent()
        && !(Files.isDirectory(root) && worker.folder().startsWith(root.toRealPath()))) {
      throw RefusedException.invalid(
          "The worker's folder, %s, is not on the shared claim at %s. Check %s and %s."
              .formatted(
                  worker.folder(), root, KubernetesSettings.SHARED_PATH, WorkerSettings.FOLDER));
    }
    return new PodSite(
        image,
        claim,
        claim.isPresent() ? root.toRealPath() : root,
        (Integer) Files.getAttribute(worker.folder(), "unix:uid"),
        (Integer) Files.getAttribute(worker.folder(), "unix:gid"),
        PodDefinition.labelValue(worker.id()),
        WorkerSettings.KILL_GRACE.from(settings),
        Map.of("always", "Always", "never", "Never")
            .getOrDefault(ContainerSettings.PULL.from(settings), "IfNotPresent"));
  }

  /** Returns the path within the shared claim, or empty if the file is not on it. */
  Optional<String> subPathOf(Path path) {
    return claim
        .filter(any -> path.startsWith(claimRoot))
        .map(any -> claimRoot.relativize(path).toString());
  }
}

package dev.headway.internal.settings;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** How a worker that was started with {@code --launcher kubernetes} runs its Pods. */
public final class KubernetesSettings {
  static final SettingGroup GROUP = new SettingGroup("Kubernetes");

  public static final Setting<Optional<String>> NAMESPACE =
      GROUP.text(
          "headway.kubernetes.namespace",
          "The Pods of jobs are created in this namespace. The default is that of the worker's own Pod, or of its kubeconfig.");

  public static final Setting<Optional<String>> IMAGE =
      GROUP.text(
          "headway.kubernetes.image",
          "A job that names no image runs in this one. Each Pod also fetches its files with it. It is required.");

  public static final Setting<Path> TEMPLATES =
      GROUP.path(
          "headway.kubernetes.templates",
          "conf/pods",
          "This folder holds the Pod templates. NAME.yaml is for the jobs with headway.pod.template=NAME, and default.yaml for the others.");

  public static final Setting<Optional<String>> SHARED_CLAIM =
      GROUP.text(
          "headway.kubernetes.shared.claim",
          "If the worker's folder is on this PersistentVolumeClaim, the jobs of a run share their directory through it.");

  public static final Setting<Optional<Path>> SHARED_PATH =
      GROUP.path(
          "headway.kubernetes.shared.path",
          "The worker has the shared claim mounted at this path. The default is the home.");

  public static final Setting<Duration> START_TIMEOUT =
      GROUP.duration(
          "headway.kubernetes.start.timeout",
          "5m",
          "A job fails once its Pod has been unable to pull its image, to read its configuration or to fetch its files for this long.");

  private KubernetesSettings() {}
}

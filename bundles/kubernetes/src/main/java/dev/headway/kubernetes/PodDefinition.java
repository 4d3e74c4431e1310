package dev.headway.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.headway.internal.io.Hashes;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.LocalWorker;
import dev.headway.tasktracker.launch.ContainerRequest;
import io.fabric8.kubernetes.api.model.CapabilitiesBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.SeccompProfileBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Completes a template into the Pod of one attempt. What the template says stands, except where the
 * attempt depends on it.
 */
record PodDefinition(PodSite site, AttemptId attempt, ContainerRequest request) {
  static final String JOB = "job";
  static final String FETCH = "headway-fetch";
  static final String WORKER_LABEL = "headway.dev/worker";
  static final String TASK_LABEL = "headway.dev/task";
  static final String ATTEMPT_ANNOTATION = "headway.dev/attempt";
  static final String WORKER_URL_ANNOTATION = "headway.dev/worker-url";

  /** The termination message of a job whose log ends with its outputs. */
  static final String HAS_OUTPUTS = "outputs";

  static final Path SECRET_FOLDER = Path.of("/headway/attempt");
  static final Path WORK_FOLDER = Path.of("/headway/work");
  static final String TERMINATION_MESSAGE = "/dev/termination-log";

  private static final String SECRET_VOLUME = "headway-attempt";
  private static final String FILES_VOLUME = "headway-files";
  private static final String SHARED_VOLUME = "headway-shared";
  private static final Map<String, String> MANAGED =
      Map.of("app.kubernetes.io/managed-by", "headway");

  /**
   * Returns the name of an attempt's Pod and of its Secret. The API server accepts a name only
   * once.
   */
  static String nameOf(AttemptId attempt) {
    return "headway-%d-%d-%d-%d-%s"
        .formatted(
            attempt.run().id(),
            attempt.task().job(),
            attempt.task().task(),
            attempt.number(),
            labelValue(attempt.run().toString()).substring(0, 8));
  }

  static String taskLabelOf(AttemptId attempt) {
    return labelValue(new AttemptId(attempt.task(), 0).toString());
  }

  /** A label's value is limited in its length and its characters. */
  static String labelValue(String text) {
    return Hashes.of(text).substring(0, 20);
  }

  /**
   * Returns the Secret of a Pod that has been created. If the Pod is deleted by someone else,
   * Kubernetes deletes the Secret.
   */
  static Secret secret(String name, String uid, Map<String, String> files) {
    return new SecretBuilder()
        .withMetadata(
            new ObjectMetaBuilder()
                .withName(name)
                .withLabels(MANAGED)
                .withOwnerReferences(
                    new OwnerReferenceBuilder()
                        .withApiVersion("v1")
                        .withKind("Pod")
                        .withName(name)
                        .withUid(uid)
                        .build())
                .build())
        .withImmutable(true)
        .withStringData(files)
        .build();
  }

  Pod complete(Pod template, PodFiles files, URI workerUrl) {
    ObjectMeta metadata =
        new ObjectMetaBuilder()
            .withName(nameOf(attempt))
            .withLabels(template.getMetadata().getLabels())
            .addToLabels(MANAGED)
            .addToLabels(
                Map.of(
                    WORKER_LABEL,
                    site.workerLabel(),
                    TASK_LABEL,
                    taskLabelOf(attempt),
                    "headway.dev/run",
                    String.valueOf(attempt.run().id())))
            .withAnnotations(template.getMetadata().getAnnotations())
            .addToAnnotations(
                Map.of(
                    ATTEMPT_ANNOTATION,
                    attempt.toString(),
                    WORKER_URL_ANNOTATION,
                    workerUrl.toString()))
            .build();
    metadata.setAdditionalProperties(template.getMetadata().getAdditionalProperties());
    template.setMetadata(metadata);

    PodSpec spec = template.getSpec();
    spec.setRestartPolicy("Never");
    spec.setTerminationGracePeriodSeconds(
        requireNonNullElse(
            spec.getTerminationGracePeriodSeconds(), Math.max(1, site.killGrace().toSeconds())));
    // A job gets a token for the API server only if the template names the account that it is for.
    spec.setAutomountServiceAccountToken(
        requireNonNullElse(
            spec.getAutomountServiceAccountToken(), spec.getServiceAccountName() != null));
    spec.setEnableServiceLinks(requireNonNullElse(spec.getEnableServiceLinks(), false));
    spec.setSecurityContext(
        withDefaults(requireNonNullElse(spec.getSecurityContext(), new PodSecurityContext())));
    spec.setVolumes(joined(spec.getVolumes(), volumes()));

    Container job =
        spec.getContainers().stream()
            .filter(container -> JOB.equals(container.getName()))
            .findFirst()
            .orElseThrow();
    completeJob(job, files);
    if (!files.fetched().isEmpty()) {
      spec.setInitContainers(joined(List.of(fetcher(job, workerUrl)), spec.getInitContainers()));
    }
    return template;
  }

  private PodSecurityContext withDefaults(PodSecurityContext context) {
    context.setRunAsUser(requireNonNullElse(context.getRunAsUser(), site.uid()));
    context.setRunAsGroup(requireNonNullElse(context.getRunAsGroup(), site.gid()));
    context.setRunAsNonRoot(
        requireNonNullElse(context.getRunAsNonRoot(), context.getRunAsUser() != 0));
    context.setSeccompProfile(
        requireNonNullElse(
            context.getSeccompProfile(),
            new SeccompProfileBuilder().withType("RuntimeDefault").build()));
    return context;
  }

  private List<Volume> volumes() {
    return joined(
        List.of(
            new VolumeBuilder()
                .withName(SECRET_VOLUME)
                .withNewSecret()
                .withSecretName(nameOf(attempt))
                .endSecret()
                .build(),
            new VolumeBuilder().withName(FILES_VOLUME).withNewEmptyDir().endEmptyDir().build()),
        site
            .claim()
            .map(
                claim ->
                    new VolumeBuilder()
                        .withName(SHARED_VOLUME)
                        .withNewPersistentVolumeClaim(claim, false)
                        .build())
            .stream()
            .toList());
  }

  private void completeJob(Container job, PodFiles files) {
    job.setImage(
        requireNonNullElse(request.image(), requireNonNullElse(job.getImage(), site.image())));
    job.setImagePullPolicy(requireNonNullElse(job.getImagePullPolicy(), site.pullPolicy()));
    job.setCommand(List.of("/bin/sh", SECRET_FOLDER.resolve(PodSecret.SCRIPT).toString()));
    job.setArgs(List.of());
    job.setTerminationMessagePath(TERMINATION_MESSAGE);

    SecurityContext security = requireNonNullElse(job.getSecurityContext(), new SecurityContext());
    if (!Boolean.TRUE.equals(security.getPrivileged())) {
      security.setAllowPrivilegeEscalation(
          requireNonNullElse(security.getAllowPrivilegeEscalation(), false));
      security.setCapabilities(
          requireNonNullElse(
              security.getCapabilities(), new CapabilitiesBuilder().withDrop("ALL").build()));
    }
    job.setSecurityContext(security);

    Map<String, Quantity> asked = new HashMap<>();
    if (request.memory() > 0) {
      asked.put("memory", new Quantity(String.valueOf(request.memory())));
    }
    if (request.milliCpus() > 0) {
      asked.put("cpu", new Quantity(request.milliCpus() + "m"));
    }
    job.setResources(
        requireNonNullElse(job.getResources(), new ResourceRequirements())
            .edit()
            .addToRequests(asked)
            .addToLimits(asked)
            .build());

    List<VolumeMount> mounts =
        new ArrayList<>(List.of(secretMount(), mount(FILES_VOLUME, "work", WORK_FOLDER).build()));
    for (PodFiles.Mount mount : files.mounts()) {
      mounts.add(
          mount(mount.isShared() ? SHARED_VOLUME : FILES_VOLUME, mount.subPath(), mount.path())
              .withReadOnly(mount.isReadOnly())
              .build());
    }
    job.setVolumeMounts(joined(job.getVolumeMounts(), mounts));
  }

  /**
   * It has the job's resources, which a quota may require, and which then add nothing to the Pod's.
   */
  private Container fetcher(Container job, URI workerUrl) {
    return new ContainerBuilder()
        .withName(FETCH)
        .withImage(site.image())
        .withImagePullPolicy(site.pullPolicy())
        .withCommand(
            "/bin/sh",
            SECRET_FOLDER.resolve(PodSecret.FETCH_SCRIPT).toString(),
            workerUrl.resolve(LocalWorker.ATTEMPT_FILES + attempt).toString(),
            SECRET_FOLDER.resolve(PodSecret.TOKEN).toString())
        .withWorkingDir("/headway/files")
        .withTerminationMessagePolicy("FallbackToLogsOnError")
        .withSecurityContext(job.getSecurityContext())
        .withResources(job.getResources())
        .withVolumeMounts(
            secretMount(),
            new VolumeMountBuilder().withName(FILES_VOLUME).withMountPath("/headway/files").build())
        .build();
  }

  private static VolumeMount secretMount() {
    return new VolumeMountBuilder()
        .withName(SECRET_VOLUME)
        .withMountPath(SECRET_FOLDER.toString())
        .withReadOnly(true)
        .build();
  }

  private static VolumeMountBuilder mount(String volume, String subPath, Path path) {
    return new VolumeMountBuilder()
        .withName(volume)
        .withSubPath(subPath)
        .withMountPath(path.toString());
  }

  private static <T> List<T> joined(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}

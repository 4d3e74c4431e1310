package dev.headway.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.Settings;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a Pod's status says about its job. */
sealed interface PodState {
  /** The reasons for which a container will never be created. */
  Set<String> FATAL = Set.of("InvalidImageName", "ErrImageNeverPull");

  Set<String> PULL_ERRORS =
      Set.of("ErrImagePull", "ImagePullBackOff", "RegistryUnavailable", "ImageInspectError");
  Set<String> START_ERRORS =
      Set.of(
          "CreateContainerConfigError",
          "CreateContainerError",
          "RunContainerError",
          "StartError",
          "ContainerCannotRun");

  /**
   * The job has not started.
   *
   * @param failure the reason with which the job fails if this goes on, or empty if it may wait for
   *     any time
   * @param isHopeless whether waiting cannot help
   */
  record Waiting(String reason, Optional<String> failure, boolean isHopeless) implements PodState {}

  record Running() implements PodState {}

  /**
   * The job has ended, or can no longer start.
   *
   * @param code the exit code, or null if the job's container never ran
   * @param reason why it failed, if the Pod tells more than the code and the log do
   */
  record Ended(@Nullable Integer code, @Nullable String reason, boolean hasOutputs)
      implements PodState {}

  static PodState of(Pod pod) {
    PodStatus status = requireNonNullElse(pod.getStatus(), new PodStatus());
    Optional<ContainerState> job =
        status.getContainerStatuses().stream()
            .filter(container -> container.getName().equals(PodDefinition.JOB))
            .findFirst()
            .map(ContainerStatus::getState);
    Optional<ContainerStateTerminated> end = job.map(ContainerState::getTerminated);
    if (end.isPresent()) {
      int code = end.get().getExitCode();
      return new Ended(
          code,
          code == 0 ? null : disruption(pod).or(() -> cause(pod, end.get())).orElse(null),
          PodDefinition.HAS_OUTPUTS.equals(end.get().getMessage()));
    }
    if ("Succeeded".equals(status.getPhase())) {
      return new Ended(0, null, false);
    }
    if ("Failed".equals(status.getPhase())) {
      return new Ended(
          null,
          disruption(pod)
              .or(() -> initFailure(status))
              .orElse("Its Pod failed: " + sentence(status.getMessage())),
          false);
    }
    return job.map(ContainerState::getRunning).isPresent() ? new Running() : waiting(pod, status);
  }

  /** Returns why something other than the job has ended the Pod, if anything has. */
  static Optional<String> disruption(Pod pod) {
    PodStatus status = requireNonNullElse(pod.getStatus(), new PodStatus());
    if ("Evicted".equals(status.getReason())) {
      return Optional.of("Its Pod was evicted: " + sentence(status.getMessage()));
    }
    return condition(status, "DisruptionTarget", "True")
        .map(condition -> "Its Pod was evicted: " + sentence(condition.getMessage()))
        .or(
            () ->
                Optional.ofNullable(status.getReason())
                    .map(
                        reason ->
                            "Its Pod was ended by Kubernetes (%s): %s"
                                .formatted(reason, sentence(status.getMessage()))))
        .or(
            () ->
                Optional.ofNullable(pod.getMetadata().getDeletionTimestamp())
                    .map(any -> "Its Pod was deleted, and not by Headway."));
  }

  private static Optional<String> cause(Pod pod, ContainerStateTerminated end) {
    String reason = requireNonNullElse(end.getReason(), "");
    if (reason.equals("OOMKilled")) {
      Optional<Quantity> limit =
          pod.getSpec().getContainers().stream()
              .filter(container -> container.getName().equals(PodDefinition.JOB))
              .findFirst()
              .map(Container::getResources)
              .map(resources -> resources.getLimits().get("memory"));
      return Optional.of(
          "It was killed because it ran out of memory%s."
              .formatted(
                  limit
                      .map(
                          size ->
                              ": its limit is %s. Raise headway.memory"
                                  .formatted(
                                      Settings.formatSize(size.getNumericalAmount().longValue())))
                      .orElse("")));
    }
    return START_ERRORS.contains(reason) || reason.equals("ContainerStatusUnknown")
        ? Optional.of("Its container could not run: " + sentence(end.getMessage()))
        : Optional.empty();
  }

  private static Optional<String> initFailure(PodStatus status) {
    return status.getInitContainerStatuses().stream()
        .flatMap(
            container ->
                Optional.ofNullable(container.getState())
                    .map(ContainerState::getTerminated)
                    .filter(end -> end.getExitCode() != 0)
                    .map(
                        end ->
                            "Its Pod's container %s failed with exit code %d: %s"
                                .formatted(
                                    container.getName(),
                                    end.getExitCode(),
                                    sentence(
                                        requireNonNullElse(
                                            end.getMessage(), String.valueOf(end.getReason())))))
                    .stream())
        .findFirst();
  }

  private static Waiting waiting(Pod pod, PodStatus status) {
    for (ContainerStatus container :
        Stream.concat(
                status.getInitContainerStatuses().stream(), status.getContainerStatuses().stream())
            .toList()) {
      ContainerState state = requireNonNullElse(container.getState(), new ContainerState());
      ContainerStateWaiting wait =
          requireNonNullElse(state.getWaiting(), new ContainerStateWaiting());
      String reason = requireNonNullElse(wait.getReason(), "");
      if (PULL_ERRORS.contains(reason) || FATAL.contains(reason)) {
        return new Waiting(
            "Waiting for the image %s, which cannot be pulled: %s"
                .formatted(container.getImage(), sentence(wait.getMessage())),
            Optional.of(
                "The image %s could not be pulled: %s"
                    .formatted(container.getImage(), sentence(wait.getMessage()))),
            FATAL.contains(reason));
      }
      if (START_ERRORS.contains(reason)) {
        return new Waiting(
            "Waiting for its container, which cannot be created: " + sentence(wait.getMessage()),
            Optional.of("Its container could not be created: " + sentence(wait.getMessage())),
            false);
      }
      if (container.getName().equals(PodDefinition.FETCH) && state.getRunning() != null) {
        String url = pod.getMetadata().getAnnotations().get(PodDefinition.WORKER_URL_ANNOTATION);
        return new Waiting(
            "Waiting for its Pod to fetch its files from the worker at %s.".formatted(url),
            Optional.of(
                "Its Pod could not fetch its files from the worker at %s. Check the worker's --bind and headway.advertised.url."
                    .formatted(url)),
            false);
      }
    }
    String name = pod.getMetadata().getName();
    String reason =
        condition(status, "PodScheduled", "False")
            .map(
                condition ->
                    "Waiting for a node that can take its Pod: " + sentence(condition.getMessage()))
            .orElse(
                pod.getSpec().getNodeName() == null
                    ? "Waiting for Kubernetes to choose a node for the Pod %s.".formatted(name)
                    : "Waiting for the Pod %s to pull its image, mount its volumes and start."
                        .formatted(name));
    return new Waiting(reason, Optional.empty(), false);
  }

  private static Optional<PodCondition> condition(PodStatus status, String type, String value) {
    return status.getConditions().stream()
        .filter(
            condition -> type.equals(condition.getType()) && value.equals(condition.getStatus()))
        .findFirst();
  }

  /** Returns a message of Kubernetes on one line, with a full stop. */
  static String sentence(@Nullable String message) {
    String text = requireNonNullElse(message, "").strip().replaceAll("\\s+", " ");
    return text.isEmpty() ? "no cause was given." : text.replaceFirst("\\.?$", ".");
  }
}

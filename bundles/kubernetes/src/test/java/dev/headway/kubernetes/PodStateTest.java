package dev.headway.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.junit.jupiter.api.Test;

/** The statuses that a cluster of one healthy node does not produce. */
class PodStateTest {
  private static PodState of(String status) {
    return PodState.of(
        new KubernetesSerialization()
            .unmarshal(
                "metadata: {name: p}\nspec: {containers: [{name: job}]}\nstatus: " + status,
                Pod.class));
  }

  @Test
  void aNodeThatRunsShortEvictsARunningOrAWaitingPod() {
    String eviction =
        "phase: Failed, reason: Evicted, message: 'The node was low on resource: memory. '";

    assertThat(of("{" + eviction + "}"))
        .isEqualTo(
            new PodState.Ended(
                null, "Its Pod was evicted: The node was low on resource: memory.", false));
    assertThat(
            of(
                "{"
                    + eviction
                    + ", containerStatuses: [{name: job, state: {terminated: {exitCode: 137, reason: ContainerStatusUnknown}}}]}"))
        .isEqualTo(
            new PodState.Ended(
                137, "Its Pod was evicted: The node was low on resource: memory.", false));
  }

  @Test
  void aNodeThatRefusesThePodGivesItsCause() {
    assertThat(of("{phase: Failed, reason: OutOfcpu, message: Node lacks cpu}"))
        .isEqualTo(
            new PodState.Ended(
                null, "Its Pod was ended by Kubernetes (OutOfcpu): Node lacks cpu.", false));
  }

  @Test
  void anInitContainerThatFailsIsNamed() {
    assertThat(
            of(
                "{phase: Failed, initContainerStatuses: [{name: headway-fetch, state: {terminated: {exitCode: 1, message: It needs curl.}}}]}"))
        .isEqualTo(
            new PodState.Ended(
                null,
                "Its Pod's container headway-fetch failed with exit code 1: It needs curl.",
                false));
  }

  @Test
  void onlyTheJobsOwnContainerDecides() {
    assertThat(
            of(
                "{phase: Running, containerStatuses: [{name: helper, state: {terminated: {exitCode: 0}}}, {name: job, state: {running: {}}}]}"))
        .isEqualTo(new PodState.Running());
    assertThat(
            of(
                "{phase: Failed, containerStatuses: [{name: helper, state: {terminated: {exitCode: 1}}}, {name: job, state: {terminated: {exitCode: 0, message: outputs}}}]}"))
        .isEqualTo(new PodState.Ended(0, null, true));
  }

  @Test
  void anImageThatMayNeverBePulledEndsTheWaitAtOnce() {
    assertThat(
            of(
                "{containerStatuses: [{name: job, image: x, state: {waiting: {reason: ErrImageNeverPull}}}]}"))
        .isInstanceOfSatisfying(
            PodState.Waiting.class, waiting -> assertThat(waiting.isHopeless()).isTrue());
  }
}

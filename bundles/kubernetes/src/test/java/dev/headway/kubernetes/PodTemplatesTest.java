package dev.headway.kubernetes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.worker.RunKey;
import dev.headway.core.worker.TaskId;
import dev.headway.internal.worker.AttemptId;
import dev.headway.tasktracker.launch.ContainerRequest;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodTemplatesTest {
  private static final String TEMPLATE =
      "kind: Pod\nmetadata: {annotations: {team: café}}\nspec:\n  containers:\n    - {name: job, resources: {limits: {cpu: 2, memory: 1Gi}}}\n";

  @TempDir Path folder;

  private PodTemplates templates() {
    return new PodTemplates(folder, new KubernetesSerialization());
  }

  private Pod read(byte[] content) throws Exception {
    Files.write(folder.resolve("large.yaml"), content);
    return templates().read("large");
  }

  @Test
  void aFileAsWindowsSavesItReadsTheSame() throws Exception {
    Pod plain = read(TEMPLATE.getBytes(UTF_8));

    assertThat(read(("\uFEFF" + TEMPLATE.replace("\n", "\r\n")).getBytes(UTF_8))).isEqualTo(plain);
    assertThat(read(TEMPLATE.getBytes(StandardCharsets.UTF_16))).isEqualTo(plain);
    assertThatThrownBy(() -> read(TEMPLATE.getBytes(ISO_8859_1))).hasMessageContaining("not UTF-8");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''| 'kind: Pod'",
        "kind: Deployment| 'kind: Pod'",
        "{kind: Pod, spec: {containers: [{name: base}]}}| must be named 'job'",
        "{kind: Pod, spec: {}, spec: {}}| duplicate key spec",
        "{kind: Pod, spec: {containers: job}}| Cannot deserialize"
      })
  void aMistakeIsNamedWithItsFile(String text, String cause) {
    assertThatThrownBy(() -> read(text.getBytes(UTF_8)))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContaining("large.yaml", cause);
  }

  @Test
  void aTemplateWithAnotherSuffixIsNotIgnored() throws IOException {
    Files.writeString(folder.resolve("default.yml"), TEMPLATE);

    assertThatThrownBy(() -> templates().names()).hasMessageContaining("default.yml", ".yaml");
  }

  @Test
  void theJobsLimitsReplaceTheTemplatesAndNothingElse() throws Exception {
    PodSite site =
        new PodSite(
            "image",
            Optional.empty(),
            folder,
            999,
            999,
            "worker",
            Duration.ofSeconds(10),
            "IfNotPresent");
    AttemptId attempt = new AttemptId(new TaskId(new RunKey(1, 2), 3, 0), 0);

    Pod pod =
        new PodDefinition(site, attempt, new ContainerRequest(null, 0, 500, null))
            .complete(
                read(TEMPLATE.getBytes(UTF_8)),
                new PodFiles(List.of(), List.of()),
                URI.create("http://worker/"));

    assertThat(pod.getSpec().getContainers().get(0).getResources().getLimits())
        .hasToString("{cpu=500m, memory=1Gi}");
    assertThat(pod.getMetadata().getAnnotations()).containsEntry("team", "café");
    assertThat(pod.getSpec().getAutomountServiceAccountToken()).isFalse();
  }
}

package dev.headway.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.internal.container.ContainerKeys;
import dev.headway.internal.io.Folders;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** The site's Pod templates. Each is read for every attempt, so a change needs no restart. */
record PodTemplates(Path folder, KubernetesSerialization serialization) {
  static final String DEFAULT = "default";
  private static final String SUFFIX = ".yaml";
  private static final int MAX_BYTES = 1 << 20;

  /** A ConfigMap's volume also has entries of its own, whose names start with a dot. */
  List<String> names() throws InvalidJobException {
    List<String> names = new ArrayList<>();
    for (String file :
        Folders.names(folder).stream()
            .filter(name -> name.matches("(?i)[^.].*\\.ya?ml"))
            .sorted()
            .toList()) {
      String name = file.substring(0, file.lastIndexOf('.'));
      if (!file.endsWith(SUFFIX) || !ContainerKeys.isTemplateName(name)) {
        throw new InvalidJobException(
            "The Pod template %s must be named with letters, digits, '_' and '-', followed by .yaml."
                .formatted(folder.resolve(file)));
      }
      names.add(name);
    }
    return names;
  }

  /** Returns a new copy of a template. It has a container for the job. */
  Pod read(String name) throws InvalidJobException, IOException {
    Path file = folder.resolve(name + SUFFIX);
    if (!Files.exists(file) && !name.equals(DEFAULT)) {
      throw new InvalidJobException(
          "The site has no Pod template '%s'. %s"
              .formatted(
                  name,
                  names().isEmpty()
                      ? "It has none."
                      : "It has: " + String.join(", ", names()) + "."));
    }
    Pod pod = Files.exists(file) ? parse(file) : new Pod();
    pod.setMetadata(requireNonNullElse(pod.getMetadata(), new ObjectMeta()));
    pod.setSpec(requireNonNullElse(pod.getSpec(), new PodSpec()));
    List<Container> containers = new ArrayList<>(pod.getSpec().getContainers());
    if (containers.isEmpty()) {
      containers.add(new ContainerBuilder().withName(PodDefinition.JOB).build());
    } else if (containers.stream()
        .noneMatch(container -> PodDefinition.JOB.equals(container.getName()))) {
      throw invalid(file, "one of its containers must be named 'job'");
    }
    pod.getSpec().setContainers(containers);
    return pod;
  }

  private Pod parse(Path file) throws InvalidJobException, IOException {
    if (Files.size(file) > MAX_BYTES) {
      throw invalid(file, "it is larger than 1 MB");
    }
    Object document;
    try (InputStream in = Files.newInputStream(file)) {
      LoadSettings strict =
          LoadSettings.builder()
              .setLabel(String.valueOf(file.getFileName()))
              .setSchema(new CoreSchema())
              .build();
      document = new Load(strict).loadFromInputStream(in);
    } catch (YamlEngineException e) {
      throw invalid(
          file,
          e.getCause() instanceof CharacterCodingException
              ? "it is not UTF-8 text"
              : String.valueOf(e.getMessage()));
    }
    if (!(document instanceof Map<?, ?> fields) || !"Pod".equals(fields.get("kind"))) {
      throw invalid(file, "it must be one manifest with 'kind: Pod'");
    }
    try {
      return serialization.convertValue(document, Pod.class);
    } catch (RuntimeException e) {
      throw invalid(file, KubernetesApi.describe(e));
    }
  }

  private static InvalidJobException invalid(Path file, String why) {
    return new InvalidJobException(
        "The Pod template %s cannot be used: %s".formatted(file, PodState.sentence(why)));
  }
}

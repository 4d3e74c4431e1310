package dev.headway.cli.resume;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.headway.core.Times;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.Property;
import dev.headway.internal.project.EnvironmentChoice;
import dev.headway.internal.project.FlowNode;
import dev.headway.internal.project.FlowVariables;
import dev.headway.internal.project.ProjectFile;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.run.RunOptions;
import dev.headway.runtime.LocalCluster;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Finds the differences between the inputs of two runs that matter to the jobs of the first. */
final class InputComparison {

  private static final String PROPERTIES_FILE = "JOB_PROP_FILE";
  private static final int MAX_SCRIPT_BYTES = 256 << 10;

  /** The types that hand all of a job's properties to its code. */
  private static final Set<String> JAVA_TYPES = Set.of("java", "hadoopJava", "javaprocess");

  private final SavedInputs before;
  private final SavedInputs now;
  private final LocalRunRequest request;
  private final LocalCluster cluster;
  private final Map<String, Boolean> readsPropertiesFile = new HashMap<>();

  /** It is null until a difference is found, because it takes a pass over every job. */
  private @Nullable FlowVariables variables;

  InputComparison(
      SavedInputs before, SavedInputs now, LocalRunRequest request, LocalCluster cluster) {
    this.before = before;
    this.now = now;
    this.request = request;
    this.cluster = cluster;
  }

  /** Returns the first difference that makes the result of one of the jobs unfit, as a sentence. */
  Optional<String> conflict(List<FlowNode> jobs) {
    if (jobs.isEmpty()) {
      return Optional.empty();
    }
    if (!Objects.equals(before.environment(), now.environment())) {
      return Optional.of(
          "The last run had the environment %s."
              .formatted(
                  requireNonNullElse(before.environment(), EnvironmentChoice.NO_ENVIRONMENT)));
    }
    if (before.occasion().logicalTime() != now.occasion().logicalTime()) {
      return Optional.of(
          "The last run was for %s."
              .formatted(
                  Times.format(
                      before.occasion().logicalTime(), ZoneId.of(before.occasion().zone()))));
    }
    return changedParameter(jobs).or(() -> changedProperty(jobs));
  }

  /** Returns the keys that the jobs use and that the project's files now give other values. */
  List<String> editedKeys(List<FlowNode> jobs) {
    return editedKeys().filter(key -> jobs.stream().anyMatch(job -> uses(job, key))).toList();
  }

  private Stream<String> editedKeys() {
    return differences(before.inherited(), now.inherited())
        .filter(key -> !now.options().parameters().containsKey(key));
  }

  private static Stream<String> differences(Map<String, String> one, Map<String, String> other) {
    return Stream.concat(one.keySet().stream(), other.keySet().stream())
        .distinct()
        .sorted()
        .filter(
            key -> !Objects.equals(one.get(key), other.get(key)) && !RunOptions.controlsARun(key));
  }

  /** A declared parameter also has another value if its default has been edited. */
  private Optional<String> changedParameter(List<FlowNode> jobs) {
    Set<String> declared = request.flow().declarations().keySet();
    return Stream.concat(
            differences(before.options().parameters(), now.options().parameters()),
            editedKeys()
                .filter(key -> declared.contains(key) && before.inherited().containsKey(key)))
        .flatMap(key -> jobs.stream().filter(job -> uses(job, key)).map(job -> describe(job, key)))
        .findFirst();
  }

  private Optional<String> changedProperty(List<FlowNode> jobs) {
    return now.options().nodeProperties().entrySet().stream()
        .flatMap(
            node ->
                differences(
                        before.options().nodeProperties().getOrDefault(node.getKey(), Map.of()),
                        node.getValue())
                    .flatMap(
                        key ->
                            jobs.stream()
                                .filter(job -> job.isWithin(List.of(node.getKey())))
                                .map(job -> describe(job, key))))
        .findFirst();
  }

  /** A key that nothing refers to can only be meant for jobs that read it themselves. */
  private boolean uses(FlowNode job, String key) {
    if (variables == null) {
      variables =
          new FlowVariables(request.project(), request.flow(), cluster.tracker().jobTypes());
    }
    return !variables.contains(key)
        || variables.usedBy(job).contains(key)
        || mayReadAnyProperty(job.definition());
  }

  private boolean mayReadAnyProperty(NodeDefinition job) {
    String text = String.join("\n", Property.values(job.properties()).values());
    return JAVA_TYPES.contains(job.type())
        || text.contains(PROPERTIES_FILE)
        || request.files().stream()
            .map(ProjectFile::path)
            .filter(path -> text.contains(FilenameUtils.getName(path)))
            .anyMatch(
                path -> readsPropertiesFile.computeIfAbsent(path, this::mentionsPropertiesFile));
  }

  private boolean mentionsPropertiesFile(String path) {
    return Uncheck.get(
            () ->
                cluster
                    .service(ProjectReader.class)
                    .readFile(request.archive(), path, MAX_SCRIPT_BYTES))
        .filter(content -> new String(content, ISO_8859_1).contains(PROPERTIES_FILE))
        .isPresent();
  }

  private static String describe(FlowNode job, String key) {
    return "In the last run, %s ran without this value of '%s'.".formatted(job.nestedId(), key);
  }
}

package dev.headway.cli.resume;

import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import dev.headway.core.run.Occasion;
import dev.headway.internal.project.FlowOrder;
import dev.headway.internal.project.ProjectFile;
import dev.headway.internal.project.Secret;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.secret.SecretKeys;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The run that a local command asks for.
 *
 * @param archive the project's zip
 * @param files the files in that zip
 * @param environment null if it has none
 * @param secrets hides the secrets and the connections' passwords that the project was given
 */
public record LocalRunRequest(
    ProjectDefinition project,
    FlowDefinition flow,
    FlowOrder order,
    Path archive,
    List<ProjectFile> files,
    @Nullable String environment,
    Occasion occasion,
    RunOptions options,
    boolean hasSecretsFile,
    Masks secrets,
    JobSelection selection) {

  /** Returns the masks for all the secrets that the command has given. */
  Masks masks() {
    List<String> given =
        options.withSecretsProtected(flow).values().entrySet().stream()
            .filter(
                value ->
                    value
                        .getKey()
                        .substring(value.getKey().lastIndexOf(':') + 1)
                        .startsWith(Secret.PREFIX))
            .map(Map.Entry::getValue)
            .filter(value -> !value.isBlank())
            .toList();
    return secrets.and(Masks.of(options.values())).and(given);
  }

  /**
   * Returns the masks for the credentials in the project's own files. Other masked keys, such as
   * {@code tokenizer}, are left out, because their values are ordinary words.
   */
  Masks masksOfFiles() {
    return masksOf(
        Stream.of(
                project.directories().values().stream(),
                Stream.of(flow.config()),
                order.all().values().stream().map(node -> node.definition().properties()))
            .flatMap(levels -> levels)
            .map(
                level -> {
                  Map<String, String> values = Property.values(level);
                  values
                      .keySet()
                      .removeIf(key -> Masks.isSecret(key) && !SecretKeys.isCredential(key));
                  return values;
                }));
  }

  /** Merging the masks one by one would sort their values again for each job. */
  static Masks masksOf(Stream<Map<String, String>> sources) {
    List<Masks> each =
        sources.map(values -> Masks.of(values)).filter(masks -> !masks.equals(Masks.NONE)).toList();
    return new Masks(
        each.stream().flatMap(masks -> masks.values().stream()).toList(),
        each.stream().flatMap(masks -> masks.besideKeys().stream()).distinct().toList());
  }
}

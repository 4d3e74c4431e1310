package dev.headway.cli.resume;

import static java.util.Objects.requireNonNull;

import dev.headway.cli.report.TextFormat;
import dev.headway.core.RefusedException;
import dev.headway.core.Times;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import dev.headway.core.run.Occasion;
import dev.headway.internal.io.Hashes;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.secret.Masks;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a local run was given, without its secrets.
 *
 * @param environment null if it had none
 * @param options with no parameter and no property that holds a secret
 * @param inherited for each key that the project's files give the flow's jobs, a hash of its values
 * @param secretKeys the keys of those that do, as in {@link RunOptions#values}
 * @param hadSecretsFile whether it was given a secrets file
 */
public record SavedInputs(
    @Nullable String environment,
    Occasion occasion,
    RunOptions options,
    Map<String, String> inherited,
    List<String> secretKeys,
    boolean hadSecretsFile) {

  public SavedInputs {
    requireNonNull(occasion);
    requireNonNull(options);
    inherited = Map.copyOf(inherited);
    secretKeys = List.copyOf(secretKeys);
  }

  static SavedInputs of(LocalRunRequest request, Masks masks) {
    RunOptions options = request.options();
    Map<String, Map<String, String>> byNode = new TreeMap<>();
    options.nodeProperties().forEach((node, keys) -> byNode.put(node, withoutSecrets(keys, masks)));
    RunOptions plain =
        options
            .withParameters(withoutSecrets(options.parameters(), masks))
            .withNodeProperties(byNode);
    Set<String> saved = plain.values().keySet();
    return new SavedInputs(
        request.environment(),
        request.occasion(),
        plain,
        inheritedIn(request.project(), request.flow()),
        options.values().keySet().stream().filter(key -> !saved.contains(key)).sorted().toList(),
        request.hasSecretsFile());
  }

  private static Map<String, String> inheritedIn(ProjectDefinition project, FlowDefinition flow) {
    Map<String, String> hashes = new HashMap<>();
    Stream.concat(
            new TreeMap<>(project.directories()).values().stream(),
            Stream.of(flow.config(), flow.parameters()))
        .forEach(
            level ->
                Masks.NONE
                    .apply(Property.values(level))
                    .forEach((key, value) -> hashes.put(key, Hashes.of(hashes.get(key) + value))));
    return hashes;
  }

  /** Returns the entries that would be shown as they are. */
  static Map<String, String> withoutSecrets(Map<String, String> values, Masks masks) {
    Map<String, String> plain = masks.apply(values);
    plain.entrySet().retainAll(values.entrySet());
    return plain;
  }

  /** Returns the saved options, with those of a new command line laid over them. */
  public RunOptions with(RunOptions given) {
    Map<String, String> parameters = new HashMap<>(options.parameters());
    parameters.putAll(given.parameters());
    Map<String, Map<String, String>> byNode = new HashMap<>();
    Stream.of(options, given)
        .forEach(
            source ->
                source
                    .nodeProperties()
                    .forEach(
                        (node, keys) ->
                            byNode.computeIfAbsent(node, any -> new HashMap<>()).putAll(keys)));
    return (given.overridesFailureAction() ? given : options)
        .withParameters(parameters)
        .withNodeProperties(byNode)
        .withDisabled(
            Stream.concat(options.disabled().stream(), given.disabled().stream())
                .distinct()
                .toList());
  }

  /** Refuses to go on without the secrets, since a default could silently take the place of one. */
  public void requireSecrets(RunOptions given, boolean hasSecretsFile) {
    List<String> missing = new ArrayList<>(secretKeys);
    missing.removeAll(given.values().keySet());
    if (!missing.isEmpty()) {
      throw RefusedException.invalid(
          "The last run was given %s. Secrets are not saved, so give %s again."
              .formatted(TextFormat.list(missing), missing.size() == 1 ? "it" : "them"));
    }
    if (hadSecretsFile && !hasSecretsFile) {
      throw RefusedException.invalid(
          "The last run had a secrets file. Secrets are not saved, so give --secrets-file again.");
    }
  }

  /** Describes the inputs, as a phrase that follows "the last run,". */
  String describe() {
    return "for "
        + Times.format(occasion.logicalTime(), ZoneId.of(occasion.zone()))
        + (options.values().isEmpty()
            ? ""
            : " with "
                + TextFormat.list(
                    new TreeMap<>(options.values())
                        .entrySet().stream()
                            .map(pair -> TextFormat.oneLine(pair.getKey() + "=" + pair.getValue()))
                            .toList()))
        + (options.disabled().isEmpty()
            ? ""
            : " and without " + TextFormat.list(options.disabled()));
  }
}

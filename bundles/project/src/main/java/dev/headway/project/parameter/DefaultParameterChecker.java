package dev.headway.project.parameter;

import static dev.headway.project.text.MessageText.quote;

import dev.headway.core.RefusedException;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.ParameterDefinition;
import dev.headway.core.run.Occasion;
import dev.headway.internal.project.Secret;
import dev.headway.internal.run.ParameterChecker;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.secret.SecretParameters;
import dev.headway.project.finding.SpellingSuggester;
import dev.headway.project.keys.KnownKeys;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.osgi.service.component.annotations.Component;

/** Checks a run's parameters against its flow's declarations. It keeps no state between calls. */
@Component(service = ParameterChecker.class)
public final class DefaultParameterChecker implements ParameterChecker {

  private static final int MAX_FAULTS = 5;
  private static final int MAX_LISTED_NAMES = 20;

  public DefaultParameterChecker() {}

  @Override
  public RunOptions check(FlowDefinition flow, RunOptions options, Occasion occasion) {
    if (flow.declaredParameters() == null) {
      return options;
    }
    Map<String, ParameterDefinition> declared = flow.declarations();
    RunOptions stored = options.withSecretsProtected(flow);
    Map<String, String> parameters = stored.parameters();
    List<String> faults = namingFaults(flow, parameters);
    if (faults.isEmpty()) {
      faults.addAll(valueFaults(declared.values(), new ValueCheck(flow, parameters, occasion), ""));
    }
    if (faults.isEmpty()) {
      stored
          .nodeProperties()
          .forEach(
              (node, keys) -> {
                Map<String, String> ofNode = new HashMap<>(parameters);
                ofNode.putAll(keys);
                List<ParameterDefinition> replaced =
                    declared.values().stream()
                        .filter(parameter -> keys.containsKey(parameter.name()))
                        .toList();
                if (!replaced.isEmpty()) {
                  faults.addAll(
                      valueFaults(
                          replaced, new ValueCheck(flow, ofNode, occasion), " for " + node));
                }
              });
    }
    if (!faults.isEmpty()) {
      throw RefusedException.invalid(
          faults.stream().limit(MAX_FAULTS).collect(Collectors.joining(" ")));
    }
    return stored;
  }

  /** Returns the undeclared names, and the missing ones that no misspelling accounts for. */
  private static List<String> namingFaults(FlowDefinition flow, Map<String, String> given) {
    Map<String, ParameterDefinition> declared = flow.declarations();
    Set<String> absent = new LinkedHashSet<>(declared.keySet());
    absent.removeAll(given.keySet());
    List<String> faults = new ArrayList<>();
    SpellingSuggester spelling = new SpellingSuggester();
    for (String name : new TreeSet<>(given.keySet())) {
      if (!declared.containsKey(name) && !KnownKeys.controlsARun(name)) {
        Optional<String> meant = spelling.nearest(name, declared.keySet());
        meant.ifPresent(absent::remove);
        faults.add(
            "Flow %s has no parameter %s. %s"
                .formatted(
                    flow.id(),
                    quote(name),
                    meant
                        .map(other -> "Did you mean " + quote(other) + "?")
                        .orElseGet(() -> listOf(declared.keySet()))));
      }
    }
    for (String name : SecretParameters.namesIn(flow)) {
      given.keySet().stream()
          .filter(key -> key.equalsIgnoreCase(Secret.PREFIX + name))
          .findFirst()
          .filter(any -> absent.remove(name))
          .ifPresent(
              key ->
                  faults.add(
                      SecretParameters.describeMiscased(
                          key.substring(Secret.PREFIX.length()), name)));
    }
    declared.values().stream()
        .filter(parameter -> parameter.isRequired() && absent.contains(parameter.name()))
        .forEach(parameter -> faults.add(describeMissing(flow, parameter)));
    return faults;
  }

  private static String listOf(Set<String> names) {
    return names.isEmpty()
        ? "It takes none."
        : "Its parameters: %s%s."
            .formatted(
                names.stream().limit(MAX_LISTED_NAMES).collect(Collectors.joining(", ")),
                names.size() > MAX_LISTED_NAMES ? " and more" : "");
  }

  private static String describeMissing(FlowDefinition flow, ParameterDefinition parameter) {
    String advice =
        switch (parameter.type()) {
          case DATE -> " For the day that each run is for, give '${headway.logical.date}'.";
          case DATETIME -> " For the time that each run is for, give '${headway.logical.time}'.";
          case SECRET ->
              " Give it in a secrets file, or as '${secret.NAME}' for a secret of the project.";
          default -> "";
        };
    return "Flow %s needs the parameter %s%s, which must be %s.%s"
        .formatted(
            flow.id(),
            quote(parameter.name()),
            parameter.description().isEmpty()
                ? ""
                : " ("
                    + StringUtils.abbreviate(
                        StringUtils.normalizeSpace(parameter.description())
                            .replaceFirst("\\.$", ""),
                        120)
                    + ")",
            new ValueForm(parameter).expected(),
            advice);
  }

  private static List<String> valueFaults(
      Collection<ParameterDefinition> parameters, ValueCheck values, String scope) {
    return parameters.stream()
        .flatMap(
            parameter ->
                values
                    .faultOf(parameter)
                    .map(
                        fault ->
                            "The parameter %s%s %s"
                                .formatted(quote(parameter.name()), scope, fault))
                    .stream())
        .limit(MAX_FAULTS)
        .toList();
  }
}

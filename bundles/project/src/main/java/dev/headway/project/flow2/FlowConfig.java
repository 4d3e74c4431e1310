package dev.headway.project.flow2;

import dev.headway.core.project.ParameterDefinition;
import dev.headway.core.project.Property;
import dev.headway.project.environment.ProjectSettings;
import dev.headway.project.finding.Findings;
import dev.headway.project.parameter.DeclarationCheck;
import dev.headway.project.parameter.DeclarationReader;
import dev.headway.project.substitution.PropertyReferences;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Combines the sources of the keys that all the jobs of a flow inherit: the project's settings, the
 * flow's {@code config} and the defaults of its declared parameters.
 */
final class FlowConfig {

  private final Optional<List<DeclarationReader.Declaration>> declarations;
  private final DeclarationCheck check;
  private final Map<String, Property> keys;

  /** The declarations are empty if the flow has no {@code parameters} section. */
  FlowConfig(
      Map<String, Property> config,
      Optional<List<DeclarationReader.Declaration>> declarations,
      ProjectSettings settings,
      Findings findings) {
    this.declarations = declarations;
    this.check = new DeclarationCheck(findings);
    List<DeclarationReader.Declaration> declared = declarations.orElse(List.of());
    check.checkAgainstConfig(declared, config);
    Map<String, Property> own = new LinkedHashMap<>(config);
    declared.forEach(
        declaration ->
            declaration
                .defaultValue()
                .ifPresent(value -> own.put(declaration.parameter().name(), value)));
    Map<String, Property> merged = settings.around(own);
    // Each run gives a required parameter, so a key that other flows share is not its default.
    declared.stream()
        .map(DeclarationReader.Declaration::parameter)
        .filter(ParameterDefinition::isRequired)
        .forEach(parameter -> merged.remove(parameter.name()));
    this.keys = Collections.unmodifiableMap(merged);
  }

  Map<String, Property> keys() {
    return keys;
  }

  /** Returns the declared parameters, given the properties of the flow's nodes. */
  Optional<List<ParameterDefinition>> parameters(Stream<Property> ofNodes) {
    return declarations.map(
        declared -> {
          Set<String> unset =
              Stream.concat(keys.values().stream(), ofNodes)
                  .flatMap(property -> PropertyReferences.in(property.value()).stream())
                  .filter(name -> !keys.containsKey(name))
                  .collect(Collectors.toSet());
          return declared.stream()
              .map(
                  declaration ->
                      check.complete(declaration, unset.contains(declaration.parameter().name())))
              .toList();
        });
  }
}

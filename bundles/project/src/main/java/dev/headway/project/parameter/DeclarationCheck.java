package dev.headway.project.parameter;

import static dev.headway.project.text.MessageText.quote;

import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.ParameterDefinition;
import dev.headway.core.project.Property;
import dev.headway.core.run.Occasion;
import dev.headway.internal.secret.SecretParameters;
import dev.headway.project.finding.Findings;
import dev.headway.project.keys.FlowParameters;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Checks a flow's declared parameters against the rest of the flow. */
public record DeclarationCheck(Findings findings) {

  /** Defaults are evaluated for this run, so that validation gives the same result at any time. */
  private static final Occasion SAMPLE =
      Occasion.manual(Instant.parse("2026-03-02T04:05:06Z").toEpochMilli(), ZoneOffset.UTC);

  /** Reports the parameters that the flow's own config also sets. */
  public void checkAgainstConfig(
      List<DeclarationReader.Declaration> declarations, Map<String, Property> config) {
    for (DeclarationReader.Declaration declaration : declarations) {
      String name = declaration.parameter().name();
      Stream.of(name, FlowParameters.PREFIX + name)
          .map(config::get)
          .filter(Objects::nonNull)
          .forEach(
              key ->
                  findings.error(
                      key.origin(),
                      "%s is declared under 'parameters', so 'config' cannot set it too. Write the value as the parameter's 'default'."
                          .formatted(quote(name))));
    }
  }

  /**
   * Returns the parameter, as required if the flow would fail without it.
   *
   * @param isUnset whether the flow refers to the parameter, and nothing gives it a default
   */
  public ParameterDefinition complete(DeclarationReader.Declaration declaration, boolean isUnset) {
    ParameterDefinition parameter = declaration.parameter();
    if (!isUnset) {
      return parameter;
    }
    if (declaration.isSaidOptional()) {
      findings.error(
          parameter.location(),
          "The parameter %s is optional, but the flow uses it and would fail without it. Give it a default, which may be ''."
              .formatted(quote(parameter.name())));
    }
    return new ParameterDefinition(
        parameter.name(),
        parameter.type(),
        true,
        parameter.description(),
        parameter.choices(),
        parameter.pattern(),
        parameter.location());
  }

  /** Reports defaults that are not of their type, and required parameters that a trigger lacks. */
  public void check(FlowDefinition flow) {
    Map<String, ParameterDefinition> declared = flow.declarations();
    if (declared.isEmpty()) {
      return;
    }
    ValueCheck values = new ValueCheck(flow, Map.of(), SAMPLE);
    for (ParameterDefinition parameter : declared.values()) {
      String name = parameter.name();
      Property value = flow.config().get(name);
      if (parameter.isRequired() && flow.trigger() != null) {
        findings.error(
            parameter.location(),
            "The parameter %s has no default, so the flow's trigger could start no run. Give it one, which may use the logical time."
                .formatted(quote(name)));
      } else if (value != null && parameter.type() == ParameterDefinition.Type.SECRET) {
        if (!value.value().isEmpty() && !SecretParameters.refersToSecret(value.value())) {
          findings.error(
              value.origin(),
              "The default of the secret parameter %s would be stored in the clear. Write ${secret.NAME}, and set that secret with 'headway secrets'."
                  .formatted(quote(name)));
        }
      } else if (value != null
          && Collections.disjoint(values.unknownNamesIn(name), declared.keySet())) {
        // A default that uses a required parameter can be checked only when a run is given that.
        values
            .faultOf(parameter)
            .ifPresent(
                fault ->
                    findings.error(
                        value.origin(), "The default of %s %s".formatted(quote(name), fault)));
      }
    }
  }
}

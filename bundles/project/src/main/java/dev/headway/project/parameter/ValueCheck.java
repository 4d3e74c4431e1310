package dev.headway.project.parameter;

import static dev.headway.project.text.MessageText.quote;
import static java.util.Objects.requireNonNullElse;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.Location;
import dev.headway.core.project.ParameterDefinition;
import dev.headway.core.project.Property;
import dev.headway.core.run.Occasion;
import dev.headway.internal.project.PropertyReferenceGraph;
import dev.headway.internal.secret.JobOutputs;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.secret.SecretKeys;
import dev.headway.internal.secret.SecretParameters;
import dev.headway.project.finding.SpellingSuggester;
import dev.headway.project.substitution.DefaultPropertyResolver;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Checks the values that a flow's declared parameters have in one run, after substitution. */
final class ValueCheck {

  private static final Location GIVEN = Location.of("a flow parameter");

  private final FlowDefinition flow;
  private final Map<String, String> given;
  private final Map<String, Property> properties;
  private final Set<String> verbatimKeys;
  private final ZonedDateTime now;

  ValueCheck(FlowDefinition flow, Map<String, String> given, Occasion occasion) {
    this.flow = flow;
    this.given = given;
    this.properties = Property.from(Location.GENERATED, occasion.properties());
    properties.putAll(flow.config());
    properties.putAll(flow.parameters());
    properties.putAll(Property.from(GIVEN, given));
    this.verbatimKeys = SecretKeys.verbatimIn(given);
    given.keySet().forEach(key -> JobOutputs.markedAsData(key).ifPresent(verbatimKeys::add));
    this.now = Instant.ofEpochMilli(occasion.logicalTime()).atZone(ZoneId.of(occasion.zone()));
  }

  /** Returns the names that the parameter's value refers to and that have no value. */
  Set<String> unknownNamesIn(String name) {
    Map<String, Property> substituted = new HashMap<>(properties);
    substituted.keySet().removeAll(verbatimKeys);
    Set<String> unknown =
        new TreeSet<>(PropertyReferenceGraph.reachedFrom(List.of(name), substituted));
    unknown.removeAll(properties.keySet());
    return unknown;
  }

  /** Returns what is wrong with the parameter's value, as a phrase that follows its name. */
  Optional<String> faultOf(ParameterDefinition parameter) {
    String name = parameter.name();
    Property written = properties.get(name);
    if (written == null) {
      return Optional.empty();
    }
    ValueForm form = new ValueForm(parameter);
    if (requireNonNullElse(SecretParameters.valueOf(name, given), written.value()).isBlank()) {
      // An unset shell variable gives an empty value, which must not pass for a real one.
      return mayBeEmpty(parameter)
          ? Optional.empty()
          : Optional.of("is empty, but must be " + form.expected() + ".");
    }
    if (form.acceptsAnyText()) {
      return Optional.empty();
    }
    Optional<String> unknown = unknownNamesIn(name).stream().findFirst();
    if (unknown.isPresent()) {
      return Optional.of(
          "uses %s, which has no value before the run starts. It may use the logical time, the flow's config and other parameters.%s"
              .formatted(
                  quote("${" + unknown.get() + "}"),
                  new SpellingSuggester().suggestion(unknown.get(), properties.keySet())));
    }
    try {
      String value =
          new DefaultPropertyResolver().resolve(name, properties, verbatimKeys, now).orElseThrow();
      return form.accepts(value)
          ? Optional.empty()
          : Optional.of(describeMismatch(form, value, written));
    } catch (InvalidJobException fault) {
      return Optional.of(
          "cannot be evaluated: " + masks().apply(String.valueOf(fault.getMessage())));
    }
  }

  private boolean mayBeEmpty(ParameterDefinition parameter) {
    Property standard = flow.config().get(parameter.name());
    return !parameter.isRequired()
        && ((standard != null && standard.value().isEmpty())
            || (parameter.type() == ParameterDefinition.Type.STRING
                && new ValueForm(parameter).accepts("")));
  }

  private String describeMismatch(ValueForm form, String value, Property written) {
    if (Masks.isSecret(form.parameter().name())
        || !masks().apply(value).equals(value)
        || PropertyReferenceGraph.reachedFrom(List.of(form.parameter().name()), properties).stream()
            .anyMatch(Masks::isSecret)) {
      return "must be " + form.expected() + ".";
    }
    return "%s %s, but must be %s.%s"
        .formatted(
            value.equals(written.value()) ? "is" : "comes to",
            quote(value),
            form.expected(),
            form.suggestionFor(value)
                .map(meant -> " Did you mean " + quote(meant) + "?")
                .orElse(""));
  }

  private Masks masks() {
    return Masks.of(Property.values(properties));
  }
}

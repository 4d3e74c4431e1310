package dev.headway.project.parameter;

import static dev.headway.project.text.MessageText.quote;

import dev.headway.core.project.Location;
import dev.headway.core.project.ParameterDefinition;
import dev.headway.core.project.Property;
import dev.headway.project.finding.Findings;
import dev.headway.project.text.MessageText;
import dev.headway.project.yaml.YamlSection;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the {@code parameters} section of a flow, and checks the shape of each declaration. */
public record DeclarationReader(Findings findings) {

  private static final List<String> KEYS =
      List.of("type", "required", "default", "description", "choices", "pattern");

  public static final String NAME = "[A-Za-z_][A-Za-z0-9_.]{0,127}";

  /** The names of the keys that Headway sets, or that mean something else in a request. */
  public static final String RESERVED_NAME =
      "(headway|azkaban|secret|connection|param\\.override)\\..*|type|working\\.dir|flowPriority|useExecutor";

  private static final int MAX_PARAMETERS = 1000;
  private static final int MAX_CHOICES = 10_000;
  private static final Map<String, ParameterDefinition.Type> SYNONYMS =
      Map.ofEntries(
          Map.entry("str", ParameterDefinition.Type.STRING),
              Map.entry("text", ParameterDefinition.Type.STRING),
          Map.entry("int", ParameterDefinition.Type.INTEGER),
              Map.entry("long", ParameterDefinition.Type.INTEGER),
          Map.entry("float", ParameterDefinition.Type.NUMBER),
              Map.entry("double", ParameterDefinition.Type.NUMBER),
          Map.entry("bool", ParameterDefinition.Type.BOOLEAN),
              Map.entry("timestamp", ParameterDefinition.Type.DATETIME),
          Map.entry("enum", ParameterDefinition.Type.CHOICE),
              Map.entry("password", ParameterDefinition.Type.SECRET));

  /**
   * A parameter as its flow's file declares it.
   *
   * @param isSaidOptional whether the file says {@code required: false}
   */
  public record Declaration(
      ParameterDefinition parameter, Optional<Property> defaultValue, boolean isSaidOptional) {}

  public List<Declaration> read(YamlSection section) {
    if (section.keys().size() > MAX_PARAMETERS) {
      findings.error(
          section.location(),
          "A flow can declare up to %s parameters.".formatted(MessageText.count(MAX_PARAMETERS)));
      return List.of();
    }
    List<Declaration> declarations = new ArrayList<>();
    for (String name : section.keys()) {
      Location location = section.locationOf(name);
      if (!name.matches(NAME)) {
        findings.error(
            location,
            "%s cannot be the name of a parameter. Start with a letter, and use up to 128 letters from A to Z, digits, '_' and '.'."
                .formatted(quote(name)));
      } else if (name.matches(RESERVED_NAME)) {
        findings.error(
            location,
            "Headway has its own use for the name %s. Rename the parameter."
                .formatted(quote(name)));
      } else if (section.isMap(name)) {
        section
            .section(name)
            .flatMap(fields -> declaration(name, fields, location))
            .ifPresent(declarations::add);
      } else {
        findings.error(
            location,
            "The parameter %s needs a map that describes it, as in '%s: {type: string, default: x}'."
                .formatted(quote(name), name));
      }
    }
    return declarations;
  }

  private Optional<Declaration> declaration(String name, YamlSection fields, Location location) {
    fields.allowOnly(KEYS, ", and put quotes around a value that has a comma");
    Optional<ParameterDefinition.Type> type = type(fields);
    Optional<Boolean> required = fields.text("required").flatMap(this::flag);
    Optional<Property> defaultValue = fields.property("default");
    if (required.orElse(false) && defaultValue.isPresent()) {
      findings.error(
          defaultValue.get().origin(),
          "The parameter %s is required, so its default would never be used. Remove one of the two."
              .formatted(quote(name)));
    }
    return type.map(
        known ->
            new Declaration(
                new ParameterDefinition(
                    name,
                    known,
                    required.orElse(false),
                    fields.description().orElse(""),
                    choices(known, fields),
                    pattern(known, fields).orElse(null),
                    location),
                defaultValue,
                !required.orElse(true)));
  }

  private Optional<ParameterDefinition.Type> type(YamlSection fields) {
    Optional<Property> written = fields.text("type");
    if (written.isEmpty()) {
      return Optional.of(
          fields.has("choices")
              ? ParameterDefinition.Type.CHOICE
              : ParameterDefinition.Type.STRING);
    }
    String name = written.get().value();
    Optional<ParameterDefinition.Type> type =
        Stream.of(ParameterDefinition.Type.values())
            .filter(any -> any.label().equals(name))
            .findFirst();
    if (type.isEmpty()) {
      List<String> labels =
          Stream.of(ParameterDefinition.Type.values())
              .map(ParameterDefinition.Type::label)
              .toList();
      ParameterDefinition.Type meant = SYNONYMS.get(name.toLowerCase(Locale.ROOT));
      findings.error(
          written.get().origin(),
          "'type' is %s, which is no type of a parameter. Use one of: %s."
              .formatted(quote(name), String.join(", ", labels)),
          meant == null ? name : meant.name(),
          labels);
    }
    return type;
  }

  private Optional<Boolean> flag(Property written) {
    if (written.value().matches("true|True|TRUE|false|False|FALSE")) {
      return Optional.of(Boolean.parseBoolean(written.value()));
    }
    findings.error(
        written.origin(),
        "'required' is %s. Write true or false.".formatted(quote(written.value())));
    return Optional.empty();
  }

  private List<String> choices(ParameterDefinition.Type type, YamlSection fields) {
    if (type != ParameterDefinition.Type.CHOICE) {
      refuse(fields, "choices", ParameterDefinition.Type.CHOICE);
      return List.of();
    }
    List<String> choices = fields.texts("choices").stream().map(Property::value).toList();
    if (choices.isEmpty() || choices.size() > MAX_CHOICES) {
      findings.error(
          fields.locationOf("choices"),
          "A parameter of type choice needs from 1 to %s choices, as in 'choices: [full, delta]'."
              .formatted(MessageText.count(MAX_CHOICES)));
    }
    return choices;
  }

  private Optional<String> pattern(ParameterDefinition.Type type, YamlSection fields) {
    if (type != ParameterDefinition.Type.STRING) {
      refuse(fields, "pattern", ParameterDefinition.Type.STRING);
      return Optional.empty();
    }
    Optional<String> pattern = fields.text("pattern").map(Property::value);
    Optional<String> fault = pattern.flatMap(ParameterPattern::faultIn);
    fault.ifPresent(
        why ->
            findings.error(
                fields.locationOf("pattern"),
                "'pattern' is %s, which %s".formatted(quote(pattern.orElseThrow()), why)));
    return pattern.filter(any -> fault.isEmpty());
  }

  private void refuse(YamlSection fields, String key, ParameterDefinition.Type owner) {
    if (fields.has(key)) {
      findings.error(
          fields.locationOf(key),
          "%s has no effect here: only a parameter of type %s has it."
              .formatted(quote(key), owner.label()));
    }
  }
}

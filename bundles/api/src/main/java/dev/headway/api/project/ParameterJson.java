package dev.headway.api.project;

import dev.headway.api.json.Description;
import dev.headway.core.project.ParameterDefinition;
import java.util.List;
import java.util.Optional;

/** A parameter of a flow. */
public record ParameterJson(
    String name,
    ParameterDefinition.Type type,
    boolean isRequired,
    @Description(
            "What a run gets if it is given no value, before substitution and with secrets masked.")
        Optional<String> defaultValue,
    Optional<String> description,
    @Description("The allowed values of the type CHOICE.") List<String> choices,
    @Description("The RE2 expression that the whole of a STRING must match.")
        Optional<String> pattern) {}

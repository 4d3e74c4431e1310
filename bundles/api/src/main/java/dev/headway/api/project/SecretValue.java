package dev.headway.api.project;

import dev.headway.api.json.Description;
import java.util.Optional;

/** The value to give a secret. */
public record SecretValue(
    String value,
    @Description("Whether to refuse, with 409, if a secret of that name exists.")
        Optional<Boolean> mustBeNew) {}

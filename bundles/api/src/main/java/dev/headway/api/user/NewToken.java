package dev.headway.api.user;

import dev.headway.api.json.Description;
import java.util.Optional;

/** An API token to issue. */
public record NewToken(
    @Description("A name that says what the token is for.") String name,
    @Description("A duration such as 30d. Default: for ever.") Optional<String> lifetime,
    @Description(
            "A project. The token can then do nothing but upload to it. Default: it has all the rights of its user.")
        Optional<String> uploadTo) {}

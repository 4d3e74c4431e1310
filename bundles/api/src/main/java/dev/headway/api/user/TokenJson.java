package dev.headway.api.user;

import dev.headway.api.json.Description;
import dev.headway.api.json.UnsetValues;
import dev.headway.internal.store.UserStore;
import java.time.Instant;
import java.util.Optional;
import java.util.function.LongFunction;

/** An API token. */
public record TokenJson(
    String id,
    String name,
    Instant createTime,
    Optional<Instant> expiryTime,
    @Description(
            "Present if the token can only upload: the project's name, which is empty once it is purged.")
        Optional<String> uploadTo,
    @Description("The token itself, given only when it is issued.") Optional<String> token) {
  public static TokenJson of(
      UserStore.Token token, Optional<String> text, LongFunction<Optional<String>> projectNames) {
    return new TokenJson(
        token.id(),
        token.name(),
        Instant.ofEpochMilli(token.createTime()),
        UnsetValues.time(token.expiryTime()),
        UnsetValues.id(token.uploadsTo()).map(id -> projectNames.apply(id).orElse("")),
        text);
  }
}

package dev.headway.api.user;

import dev.headway.api.json.Description;
import dev.headway.api.json.UnsetValues;
import dev.headway.internal.store.UserStore;
import java.time.Instant;
import java.util.Optional;

/** An API token. */
public record TokenJson(
    String id,
    String name,
    Instant createTime,
    Optional<Instant> expiryTime,
    @Description("The token itself, given only when it is issued.") Optional<String> token) {
  public static TokenJson of(UserStore.Token token, Optional<String> text) {
    return new TokenJson(
        token.id(),
        token.name(),
        Instant.ofEpochMilli(token.createTime()),
        UnsetValues.time(token.expiryTime()),
        text);
  }
}

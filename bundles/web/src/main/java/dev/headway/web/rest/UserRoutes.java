package dev.headway.web.rest;

import dev.headway.core.Durations;
import dev.headway.core.RefusedException;
import dev.headway.core.store.UserStore;
import dev.headway.core.user.Right;
import dev.headway.core.user.User;
import dev.headway.web.action.Accounts;
import dev.headway.web.login.Identification;
import dev.headway.web.login.Tokens;
import dev.headway.web.login.Users;
import dev.headway.web.rest.json.About;
import dev.headway.web.rest.route.Page;
import dev.headway.web.rest.route.Routes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** Users and API tokens. */
record UserRoutes(Accounts accounts, Identification identification) {
  static final String REVOKES =
      "With a new password: true to revoke all the user's API tokens. Logins end anyway.";

  record UserJson(
      String name,
      Users.Origin origin,
      @About("Those that hold for every project, by way of groups too.") List<Right> rights,
      List<String> groups,
      @About("The accounts that the user may add as proxy users.") List<String> proxies,
      Optional<String> email) {
    static UserJson of(Accounts.Known known) {
      User user = known.user();
      return new UserJson(
          user.name(),
          known.origin(),
          user.rights().stream().sorted().toList(),
          user.groups().stream().sorted().toList(),
          user.proxies().stream().sorted().toList(),
          Optional.ofNullable(user.email()));
    }
  }

  record UserChange(
      @About("Required for a new user.") Optional<String> password,
      @About(REVOKES) Optional<Boolean> revokesTokens,
      Optional<List<Right>> rights,
      Optional<List<String>> groups,
      Optional<List<String>> proxies,
      @About("Empty to remove it.") Optional<String> email) {
    User applyTo(User user) {
      return new User(
          user.name(),
          groups.map(Set::copyOf).orElse(user.groups()),
          rights.map(Set::copyOf).orElse(user.rights()),
          proxies.map(Set::copyOf).orElse(user.proxies()),
          email.isPresent() ? StringUtils.stripToNull(email.get()) : user.email());
    }
  }

  record PasswordChange(
      String current, String password, @About(REVOKES) Optional<Boolean> revokesTokens) {}

  record UserDeletion(
      @About("Who takes over the user's schedules and backfills. Default: they are paused.")
          Optional<String> handOverTo) {}

  record NewToken(
      @About("What it is for.") String name,
      @About("A duration such as 30d. Default: for ever.") Optional<String> lifetime) {}

  record TokenJson(
      String id,
      String name,
      Instant createTime,
      Optional<Instant> expiryTime,
      @About("The token itself, given only when it is issued.") Optional<String> token) {
    static TokenJson of(UserStore.Token token, Optional<String> text) {
      return new TokenJson(
          token.id(),
          token.name(),
          Instant.ofEpochMilli(token.createTime()),
          Unset.time(token.expiryTime()),
          text);
    }
  }

  void addTo(Routes routes) {
    routes
        .add("GET /me", "getCaller", "The caller.")
        .answers(
            UserJson.class,
            (call, none) -> UserJson.of(accounts.get(call.caller(), call.caller().name())));
    routes
        .add(
            "PUT /me/password",
            "changePassword",
            "Changes the caller's password, and ends the caller's logins, also on the command line.")
        .taking(PasswordChange.class)
        .does(
            (call, body) -> {
              if (identification
                  .byPassword(call.exchange(), call.caller().name(), body.current())
                  .isEmpty()) {
                throw RefusedException.forbidden("'current' is not the present password.");
              }
              accounts.changeOwnPassword(
                  call.caller(), body.password(), body.revokesTokens().orElse(false));
            });
    routes
        .add(
            "GET /users",
            "listUsers",
            "The users of the store and of the users file, by name. For admins of the server.")
        .taking(Page.Query.class)
        .lists(
            UserJson.class,
            (call, page) ->
                page.byName(
                    accounts.list(call.caller()).stream().map(UserJson::of), UserJson::name));
    routes
        .add("GET /users/{user}", "getUser", "A user. For that user, and admins of the server.")
        .answers(
            UserJson.class,
            (call, none) -> UserJson.of(accounts.get(call.caller(), call.text("user"))));
    routes
        .add(
            "PUT /users/{user}",
            "setUser",
            "Adds a user, or changes the members that are given. For admins of the server.")
        .taking(UserChange.class)
        .answers(
            UserJson.class,
            (call, body) ->
                UserJson.of(
                    accounts.put(
                        call.caller(),
                        call.text("user"),
                        body::applyTo,
                        body.password(),
                        body.revokesTokens().orElse(false))));
    routes
        .add(
            "DELETE /users/{user}",
            "deleteUser",
            "Deletes a user, with the user's tokens and grants. For admins of the server.")
        .taking(UserDeletion.class)
        .does((call, body) -> accounts.delete(call.caller(), call.text("user"), body.handOverTo()));
    routes
        .add(
            "GET /users/{user}/tokens",
            "listTokens",
            "A user's API tokens. For that user, and admins of the server.")
        .taking(Page.Query.class)
        .lists(
            TokenJson.class,
            (call, page) ->
                page.byName(
                    accounts.tokens(call.caller(), call.text("user")).stream()
                        .map(token -> TokenJson.of(token, Optional.empty())),
                    token -> token.name() + "/" + token.id()));
    routes
        .add(
            "POST /users/{user}/tokens",
            "issueToken",
            "Issues an API token with all the user's rights. For that user, and admins of the server.")
        .taking(NewToken.class)
        .creates(
            TokenJson.class,
            (call, body) -> {
              Tokens.Issued issued =
                  accounts.issueToken(
                      call.caller(),
                      call.text("user"),
                      body.name(),
                      body.lifetime().map(UserRoutes::lifetime));
              return TokenJson.of(issued.token(), Optional.of(issued.text()));
            });
    routes
        .add(
            "DELETE /users/{user}/tokens/{token}",
            "revokeToken",
            "Revokes a token, by its id. For its user, and admins of the server.")
        .does(
            (call, none) ->
                accounts.revokeToken(call.caller(), call.text("user"), call.text("token")));
  }

  private static Duration lifetime(String text) {
    return Durations.parse(text)
        .filter(time -> time.toDays() <= 36_500)
        .orElseThrow(
            () ->
                RefusedException.invalid(
                    "'lifetime' must be a duration such as 12h or 30d, of up to 100 years."));
  }
}

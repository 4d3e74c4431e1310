package dev.headway.web.rest;

import dev.headway.api.json.Description;
import dev.headway.api.user.NewToken;
import dev.headway.api.user.TokenJson;
import dev.headway.api.user.UserChange;
import dev.headway.api.user.UserDeletion;
import dev.headway.api.user.UserJson;
import dev.headway.application.ProjectService;
import dev.headway.application.UploadService;
import dev.headway.application.UserService;
import dev.headway.auth.access.Caller;
import dev.headway.auth.login.ApiTokens;
import dev.headway.auth.login.Authenticator;
import dev.headway.core.Durations;
import dev.headway.core.RefusedException;
import dev.headway.core.user.Right;
import dev.headway.core.user.User;
import dev.headway.web.rest.route.PageQuery;
import dev.headway.web.rest.route.Routes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Users and API tokens. */
record UserRoutes(
    UserService users,
    ProjectService projects,
    UploadService uploads,
    Authenticator authenticator) {

  record PasswordChange(
      String current,
      String password,
      @Description(UserChange.REVOKES) Optional<Boolean> revokesTokens) {}

  void addTo(Routes routes) {
    routes
        .add("GET /me", "getCaller", "The caller.")
        .answers(
            UserJson.class,
            (invocation, none) ->
                toJson(
                    users.get(invocation.caller(), invocation.caller().name()),
                    Optional.of(missingRights(invocation.caller()))));
    routes
        .add(
            "PUT /me/password",
            "changePassword",
            "Changes the caller's password, and ends the caller's logins, also on the command line.")
        .taking(PasswordChange.class)
        .does(
            (invocation, body) -> {
              if (authenticator
                  .byPassword(invocation.exchange(), invocation.caller().name(), body.current())
                  .isEmpty()) {
                throw RefusedException.forbidden("'current' is not the present password.");
              }
              users.changeOwnPassword(
                  invocation.caller(), body.password(), body.revokesTokens().orElse(false));
            });
    routes
        .add(
            "GET /users",
            "listUsers",
            "The users of the store, of the users file and of single sign-on, by name. For admins of the server.")
        .taking(PageQuery.class)
        .lists(
            UserJson.class,
            (invocation, page) ->
                page.byName(
                    users.list(invocation.caller()).stream().map(UserRoutes::toJson),
                    UserJson::name));
    routes
        .add("GET /users/{user}", "getUser", "A user. For that user, and admins of the server.")
        .answers(
            UserJson.class,
            (invocation, none) -> toJson(users.get(invocation.caller(), invocation.text("user"))));
    routes
        .add(
            "PUT /users/{user}",
            "setUser",
            "Adds a user, or changes the members that are given. For admins of the server.")
        .taking(UserChange.class)
        .answers(
            UserJson.class,
            (invocation, body) ->
                toJson(
                    users.put(
                        invocation.caller(),
                        invocation.text("user"),
                        body::applyTo,
                        body.password(),
                        body.revokesTokens().orElse(false))));
    routes
        .add(
            "DELETE /users/{user}",
            "deleteUser",
            "Deletes a user, with the user's tokens and grants. For admins of the server.")
        .taking(UserDeletion.class)
        .does(
            (invocation, body) ->
                users.delete(invocation.caller(), invocation.text("user"), body.handOverTo()));
    routes
        .add(
            "GET /users/{user}/tokens",
            "listTokens",
            "A user's API tokens. For that user, and admins of the server.")
        .taking(PageQuery.class)
        .lists(
            TokenJson.class,
            (invocation, page) ->
                page.byName(
                    users.tokens(invocation.caller(), invocation.text("user")).stream()
                        .map(token -> TokenJson.of(token, Optional.empty(), projects::nameOf)),
                    token -> token.name() + "/" + token.id()));
    routes
        .add(
            "POST /users/{user}/tokens",
            "issueToken",
            "Issues an API token, with all the user's rights or only for uploads to one project. For that user, and admins of the server.")
        .taking(NewToken.class)
        .creates(
            TokenJson.class,
            (invocation, body) -> {
              ApiTokens.Issued issued =
                  users.issueToken(
                      invocation.caller(),
                      invocation.text("user"),
                      body.name(),
                      body.lifetime().map(UserRoutes::lifetime),
                      body.uploadTo());
              return TokenJson.of(issued.token(), Optional.of(issued.text()), projects::nameOf);
            });
    routes
        .add(
            "DELETE /users/{user}/tokens/{token}",
            "revokeToken",
            "Revokes a token, by its id. For its user, and admins of the server.")
        .does(
            (invocation, none) ->
                users.revokeToken(
                    invocation.caller(), invocation.text("user"), invocation.text("token")));
  }

  private static Duration lifetime(String text) {
    return Durations.parse(text)
        .filter(time -> time.toDays() <= 36_500)
        .orElseThrow(
            () ->
                RefusedException.invalid(
                    "'lifetime' must be a duration such as 12h or 30d, of up to 100 years."));
  }

  private List<Right> missingRights(Caller caller) {
    List<Right> missing = new ArrayList<>();
    if (projects.isLockedOut(caller)) {
      missing.add(Right.CREATEPROJECTS);
    }
    if (uploads.isLockedOut(caller)) {
      missing.add(Right.UPLOADPROJECTS);
    }
    return missing;
  }

  static UserJson toJson(UserService.UserWithOrigin known) {
    return toJson(known, Optional.empty());
  }

  private static UserJson toJson(
      UserService.UserWithOrigin known, Optional<List<Right>> missingRights) {
    User user = known.user();
    return new UserJson(
        user.name(),
        known.origin(),
        user.rights().stream().sorted().toList(),
        user.groups().stream().sorted().toList(),
        user.proxies().stream().sorted().toList(),
        Optional.ofNullable(user.email()),
        missingRights);
  }
}

package dev.headway.cli.user;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.headway.api.user.NewToken;
import dev.headway.api.user.TokenJson;
import dev.headway.api.user.UserJson;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.BrowserLogin;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.client.LoginCredentials;
import dev.headway.core.RefusedException;
import dev.headway.internal.store.UserStore;
import dev.headway.runtime.ServerUrls;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway login}. */
@Command(
    name = "login",
    header = "Get a token from a server, for the commands below.",
    description = {
      "",
      "If the server has single sign-on and no --user is given, it opens the browser. Otherwise it asks for the password, or reads it from standard input. The token is saved in the home. HEADWAY_URL and HEADWAY_TOKEN override the saved values.",
      ""
    })
public final class LoginCommand extends ClientCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "URL",
      description = "Default: HEADWAY_URL, the last one used, or http://127.0.0.1:8081")
  @Nullable String url;

  @Option(
      names = {"-u", "--user"},
      paramLabel = "NAME",
      description = "Log in with this user's password. Default without single sign-on: admin")
  @Nullable String user;

  @Option(
      names = "--no-browser",
      description =
          "For single sign-on from another machine: print the link, and ask for the code that it shows.")
  boolean hasNoBrowser;

  @Override
  protected int run() throws IOException, InterruptedException {
    String server =
        url == null ? LoginCredentials.of(common.home(), context()).url() : ServerUrls.checked(url);
    BrowserLogin browser = new BrowserLogin(server, context(), errors());
    Optional<String> signOnUrl = user == null ? browser.signOnUrl() : Optional.empty();
    if (hasNoBrowser && signOnUrl.isEmpty()) {
      throw RefusedException.invalid(
          "--no-browser is for single sign-on, which needs a server that has it, and no --user.");
    }
    LoginCredentials.Saved login =
        signOnUrl.isPresent()
            ? browser.logIn(signOnUrl.get(), !hasNoBrowser)
            : withPassword(server, requireNonNullElse(user, "admin"));
    Optional<LoginCredentials.Saved> earlier =
        LoginCredentials.saved(common.home())
            .filter(old -> server.equals(old.url()) && login.user().equals(old.user()));
    LoginCredentials.save(common.home(), login);
    if (earlier.isPresent()) {
      revoke(earlier.get());
    }
    return print(
        new ApiClient(server, "Bearer " + login.token()).get("/me", UserJson.class),
        "Logged in to %s as %s.".formatted(server, login.user()));
  }

  private LoginCredentials.Saved withPassword(String server, String given)
      throws IOException, InterruptedException {
    String password = context().readSecret("Password of " + given + " at " + server);
    ApiClient client =
        new ApiClient(
            server,
            "Basic "
                + Base64.getEncoder().encodeToString((given + ":" + password).getBytes(UTF_8)));
    // A directory may spell the name differently.
    String name = client.get("/me", UserJson.class).name();
    TokenJson token =
        client.send(
            "POST",
            ApiClient.path("users", name, "tokens"),
            new NewToken(UserStore.Token.LOGIN_TOKEN_NAME, Optional.empty(), Optional.empty()),
            TokenJson.class);
    return new LoginCredentials.Saved(server, name, token.id(), token.token().orElseThrow());
  }

  private static void revoke(LoginCredentials.Saved login)
      throws IOException, InterruptedException {
    try {
      new ApiClient(login.url(), "Bearer " + login.token())
          .send("DELETE", ApiClient.path("users", login.user(), "tokens", login.tokenId()));
    } catch (RefusedException refusal) {
      // A token that the server no longer accepts needs no revoking.
      if (refusal.kind() != RefusedException.Kind.FORBIDDEN) {
        throw refusal;
      }
    }
  }

  /** {@code headway logout}. */
  @Command(name = "logout", header = "Revoke the token that login got.")
  public static final class Logout extends ClientCommand {
    @Override
    protected int run() throws IOException, InterruptedException {
      LoginCredentials.Saved login =
          LoginCredentials.saved(common.home())
              .orElseThrow(() -> RefusedException.notFound("Nobody is logged in."));
      revoke(login);
      Files.delete(LoginCredentials.file(common.home()));
      return print("Logged out of " + login.url() + ".");
    }
  }
}

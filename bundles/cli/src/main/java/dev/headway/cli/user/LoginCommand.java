package dev.headway.cli.user;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.api.user.NewToken;
import dev.headway.api.user.TokenJson;
import dev.headway.api.user.UserJson;
import dev.headway.cli.client.ApiClient;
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
      "Asks for the password, or reads it from standard input. The token is saved in the home. HEADWAY_URL and HEADWAY_TOKEN override the saved values.",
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
      description = "Default: admin")
  String user = "admin";

  @Override
  protected int run() throws IOException, InterruptedException {
    String server =
        url == null ? LoginCredentials.of(common.home(), context()).url() : ServerUrls.checked(url);
    String password = context().readSecret("Password of " + user + " at " + server);
    ApiClient client =
        new ApiClient(
            server,
            "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8)));
    // A directory may spell the name differently.
    UserJson me = client.get("/me", UserJson.class);
    String name = me.name();
    TokenJson token =
        client.send(
            "POST",
            ApiClient.path("users", name, "tokens"),
            new NewToken(UserStore.Token.LOGIN_TOKEN_NAME, Optional.empty(), Optional.empty()),
            TokenJson.class);
    Optional<LoginCredentials.Saved> earlier =
        LoginCredentials.saved(common.home())
            .filter(login -> server.equals(login.url()) && name.equals(login.user()));
    LoginCredentials.save(
        common.home(),
        new LoginCredentials.Saved(server, name, token.id(), token.token().orElseThrow()));
    if (earlier.isPresent()) {
      revoke(earlier.get());
    }
    return print(me, "Logged in to %s as %s.".formatted(server, name));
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

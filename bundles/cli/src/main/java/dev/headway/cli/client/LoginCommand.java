package dev.headway.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.cli.host.Urls;
import dev.headway.core.RefusedException;
import dev.headway.core.store.UserStore;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Base64;
import java.util.Map;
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
      "Asks for the password, or reads it from standard input. The token is kept in the home. HEADWAY_URL and HEADWAY_TOKEN overrule what is kept.",
      ""
    })
final class LoginCommand extends ClientCommand {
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
  int run() throws IOException, InterruptedException {
    String server = url == null ? Credentials.of(common.home()).url() : Urls.checked(url);
    String password = readSecret("Password of " + user + " at " + server);
    Remote remote =
        new Remote(
            server,
            "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8)));
    // A directory may spell the name differently.
    Json me = remote.get("/me");
    String name = me.text("name");
    Json token =
        remote.send(
            "POST", Remote.path("users", name, "tokens"), Map.of("name", UserStore.Token.OF_LOGIN));
    Optional<Credentials.Saved> earlier =
        Credentials.saved(common.home())
            .filter(login -> server.equals(login.url()) && name.equals(login.user()));
    Credentials.save(
        common.home(), new Credentials.Saved(server, name, token.text("id"), token.text("token")));
    if (earlier.isPresent()) {
      revoke(earlier.get());
    }
    return print(me, "Logged in to %s as %s.".formatted(server, name));
  }

  private static void revoke(Credentials.Saved login) throws IOException, InterruptedException {
    try {
      new Remote(login.url(), "Bearer " + login.token())
          .send("DELETE", Remote.path("users", login.user(), "tokens", login.tokenId()), Map.of());
    } catch (RefusedException refusal) {
      // A token that the server no longer accepts is as good as revoked.
      if (refusal.kind() != RefusedException.Kind.FORBIDDEN) {
        throw refusal;
      }
    }
  }

  /** {@code headway logout}. */
  @Command(name = "logout", header = "Revoke the token that login got.")
  static final class Logout extends ClientCommand {
    @Override
    int run() throws IOException, InterruptedException {
      Credentials.Saved login =
          Credentials.saved(common.home())
              .orElseThrow(() -> RefusedException.notFound("Nobody is logged in."));
      revoke(login);
      Files.delete(Credentials.file(common.home()));
      return print(Json.parse(""), "Logged out of " + login.url() + ".");
    }
  }
}

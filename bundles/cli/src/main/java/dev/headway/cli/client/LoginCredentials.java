package dev.headway.cli.client;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.headway.cli.context.CliContext;
import dev.headway.core.RefusedException;
import dev.headway.runtime.Home;
import dev.headway.runtime.ServerUrls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The server URL and the token for the client commands. They come from the environment, or from the
 * file that {@code headway login} saved.
 */
public record LoginCredentials(String url, Optional<String> token) {

  /** The contents of {@code login.json}. */
  public record Saved(String url, String user, String tokenId, String token) {}

  public static LoginCredentials of(Home home, CliContext context) throws IOException {
    Optional<Saved> saved = saved(home);
    String url =
        context
            .variable("HEADWAY_URL")
            .map(ServerUrls::checked)
            .or(() -> saved.map(Saved::url))
            .orElse(ServerUrls.DEFAULT);
    // A saved token goes only to the server that issued it.
    return new LoginCredentials(
        url,
        context
            .variable("HEADWAY_TOKEN")
            .or(() -> saved.filter(login -> url.equals(login.url())).map(Saved::token)));
  }

  public static Optional<Saved> saved(Home home) throws IOException {
    try {
      return Files.exists(file(home))
          ? Optional.ofNullable(new Gson().fromJson(Files.readString(file(home)), Saved.class))
          : Optional.empty();
    } catch (JsonParseException e) {
      throw RefusedException.invalid(
          "%s is damaged. Delete it, and log in again.".formatted(file(home)));
    }
  }

  public static void save(Home home, Saved login) throws IOException {
    home.create();
    Home.writePrivately(file(home), new Gson().toJson(login) + "\n");
  }

  public static Path file(Home home) {
    return home.folder().resolve("login.json");
  }

  @Override
  public String toString() {
    return url;
  }
}

package dev.headway.cli.client;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.headway.cli.host.Home;
import dev.headway.cli.host.Urls;
import dev.headway.core.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Which server the client commands go to, and as whom: from the environment, or as {@code headway
 * login} saved it.
 */
record Credentials(String url, Optional<String> token) {

  /** What is in the file. */
  record Saved(String url, String user, String tokenId, String token) {}

  static Credentials of(Home home) throws IOException {
    Optional<Saved> saved = saved(home);
    String url =
        variable("HEADWAY_URL")
            .map(Urls::checked)
            .or(() -> saved.map(Saved::url))
            .orElse(Urls.DEFAULT);
    // A saved token goes only to the server that issued it.
    return new Credentials(
        url,
        variable("HEADWAY_TOKEN")
            .or(() -> saved.filter(login -> url.equals(login.url())).map(Saved::token)));
  }

  static Optional<Saved> saved(Home home) throws IOException {
    try {
      return Files.exists(file(home))
          ? Optional.ofNullable(new Gson().fromJson(Files.readString(file(home)), Saved.class))
          : Optional.empty();
    } catch (JsonParseException e) {
      throw RefusedException.invalid(
          "%s is damaged. Delete it, and log in again.".formatted(file(home)));
    }
  }

  static void save(Home home, Saved login) throws IOException {
    home.create();
    Home.writePrivately(file(home), new Gson().toJson(login) + "\n");
  }

  static Path file(Home home) {
    return home.folder().resolve("login.json");
  }

  static Optional<String> variable(String name) {
    return Optional.ofNullable(System.getenv(name))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  @Override
  public String toString() {
    return url;
  }
}

package dev.headway.cli.client;

import dev.headway.cli.report.Columns;
import dev.headway.core.RefusedException;
import dev.headway.core.store.UserStore;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway users}. */
@Command(
    name = "users",
    header = "List, add, change or delete users.",
    description = {"", "A LIST has commas between its items, or is none.", ""},
    footer = {"", "Example:", "  headway users ann --password --groups analysts"})
final class UsersCommand extends ClientCommand {
  private static final List<String> HEADINGS =
      List.of("USER", "FROM", "RIGHTS", "GROUPS", "PROXIES", "EMAIL");

  @Parameters(
      arity = "0..1",
      paramLabel = "NAME",
      description = "The user to show, add or change. Default: list them all")
  @Nullable String name;

  @Option(
      names = "--password",
      description = "Ask for a new password, or read it from standard input. A new user needs one.")
  boolean setsPassword;

  @Option(
      names = "--rights",
      paramLabel = "LIST",
      description = "Those that hold for every project, such as read or admin.")
  @Nullable String rights;

  @Option(names = "--groups", paramLabel = "LIST")
  @Nullable String groups;

  @Option(
      names = "--proxies",
      paramLabel = "LIST",
      description = "The accounts that the user may add as proxy users.")
  @Nullable String proxies;

  @Option(names = "--email", paramLabel = "ADDRESS")
  @Nullable String email;

  @Option(names = "--delete", description = "Delete the user, with the user's tokens and grants.")
  boolean deletes;

  @Option(
      names = "--hand-over-to",
      paramLabel = "NAME",
      description =
          "Give the user's schedules and backfills to this user. Without it, those that the user may no longer run are paused.")
  @Nullable String heir;

  @Option(
      names = "--revoke-tokens",
      description = "With --password: also revoke all the user's API tokens. Logins end anyway.")
  boolean revokesTokens;

  static List<String> items(String list) {
    return Stream.of(list.split(","))
        .map(String::strip)
        .filter(item -> !item.isEmpty() && !item.equals("none"))
        .toList();
  }

  @Override
  int run() throws IOException, InterruptedException {
    Map<String, Object> change = new HashMap<>();
    Optional.ofNullable(rights).ifPresent(list -> change.put("rights", items(list)));
    Optional.ofNullable(groups).ifPresent(list -> change.put("groups", items(list)));
    Optional.ofNullable(proxies).ifPresent(list -> change.put("proxies", items(list)));
    Optional.ofNullable(email).ifPresent(address -> change.put("email", address));
    if (name == null) {
      if (deletes || setsPassword || revokesTokens || heir != null || !change.isEmpty()) {
        throw RefusedException.invalid("Name the user.");
      }
      return printTable(remote().list("/users"), HEADINGS, UsersCommand::row);
    }
    if (revokesTokens && !setsPassword) {
      throw RefusedException.invalid(
          "--revoke-tokens needs --password. 'headway tokens' revokes single ones.");
    }
    return deletes ? delete(name) : change(name, change);
  }

  private int delete(String user) throws IOException, InterruptedException {
    Handover handover = new Handover(remote(), user);
    List<Json> work = handover.work();
    Json reply =
        remote()
            .send(
                "DELETE",
                Remote.path("users", user),
                heir == null ? Map.of() : Map.of("handOverTo", heir));
    return print(
        reply,
        "Deleted the user "
            + user
            + "."
            + (heir == null
                ? Handover.tellOfPaused(handover.work())
                : "\n" + handover.tellOfHanded(work, heir)));
  }

  private int change(String user, Map<String, Object> change)
      throws IOException, InterruptedException {
    Handover handover = new Handover(remote(), user);
    String notes = "";
    if (setsPassword) {
      change.put("password", readSecret("New password of " + user));
      notes = offerToRevoke(user, change);
    }
    if (heir != null) {
      Json handed = handover.to(heir, Optional.empty());
      String news = handover.tellOfHanded(handed.list("items"), heir);
      if (change.isEmpty()) {
        return print(handed, news);
      }
      notes += "\n" + news;
    }
    String path = Remote.path("users", user);
    Json shown = change.isEmpty() ? remote().get(path) : remote().send("PUT", path, change);
    // A new password may have ended the caller's own login.
    if (!setsPassword) {
      notes += Handover.tellOfPaused(handover.work());
    }
    return print(
        shown, String.join("\n", Columns.align("", List.of(HEADINGS, row(shown)))) + notes);
  }

  /** Asks on a terminal. Returns what is left to say. */
  private String offerToRevoke(String user, Map<String, Object> change)
      throws IOException, InterruptedException {
    List<String> all =
        remote().list(Remote.path("users", user, "tokens")).list("items").stream()
            .map(token -> token.text("name"))
            .toList();
    List<String> others =
        all.stream().filter(token -> !token.equals(UserStore.Token.OF_LOGIN)).toList();
    String logins =
        all.size() > others.size()
            ? "\nThe logins of %s have ended, and need 'headway login' again.".formatted(user)
            : "";
    if (others.isEmpty()) {
      return logins;
    }
    String names = String.join(", ", others);
    boolean revokes =
        revokesTokens || agrees("Also revoke the API tokens of %s (%s)?".formatted(user, names));
    change.put("revokesTokens", revokes);
    return logins
        + (revokes
            ? "\nRevoked the API tokens: %s.".formatted(names)
            : "\nThese API tokens still work: %s. If the old password was known to others, set it again with --revoke-tokens."
                .formatted(names));
  }

  private static List<String> row(Json user) {
    return List.of(
        user.text("name"),
        user.text("origin").toLowerCase(Locale.ROOT),
        user.joined("rights"),
        user.joined("groups"),
        user.joined("proxies"),
        user.text("email"));
  }
}

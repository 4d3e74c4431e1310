package dev.headway.cli.user;

import dev.headway.api.json.Json;
import dev.headway.api.user.OwnedWork;
import dev.headway.api.user.OwnedWorkList;
import dev.headway.api.user.TokenJson;
import dev.headway.api.user.UserChange;
import dev.headway.api.user.UserDeletion;
import dev.headway.api.user.UserJson;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.report.TableCells;
import dev.headway.cli.report.TableLayout;
import dev.headway.core.RefusedException;
import dev.headway.core.user.Right;
import dev.headway.internal.store.UserStore;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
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
public final class UsersCommand extends ClientCommand {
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
      description = "The rights that apply to every project, such as read or admin.")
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
  @Nullable String newOwner;

  @Option(
      names = "--revoke-tokens",
      description =
          "With --password, also revoke all the user's API tokens. Logins are ended in any case.")
  boolean revokesTokens;

  private static List<String> items(String list) {
    return Stream.of(list.split(","))
        .map(String::strip)
        .filter(item -> !item.isEmpty() && !item.equals("none"))
        .toList();
  }

  @Override
  protected int run() throws IOException, InterruptedException {
    if (name == null) {
      if (deletes || revokesTokens || newOwner != null || hasChange()) {
        throw RefusedException.invalid("Name the user.");
      }
      return printTable(client().list("/users", UserJson.class), HEADINGS, UsersCommand::row);
    }
    if (revokesTokens && !setsPassword) {
      throw RefusedException.invalid(
          "--revoke-tokens needs --password. 'headway tokens' revokes single ones.");
    }
    return deletes ? delete(name) : change(name);
  }

  public static List<Right> rights(String list) {
    return items(list).stream()
        .map(right -> Json.readValue("rights[]", right, Right.class))
        .toList();
  }

  private boolean hasChange() {
    return setsPassword || Stream.of(rights, groups, proxies, email).anyMatch(Objects::nonNull);
  }

  private int delete(String user) throws IOException, InterruptedException {
    OwnershipTransfer transfer = new OwnershipTransfer(client(), user);
    List<OwnedWork> work = transfer.work();
    client()
        .send(
            "DELETE",
            ApiClient.path("users", user),
            new UserDeletion(Optional.ofNullable(newOwner)));
    return print(
        "Deleted the user "
            + user
            + "."
            + (newOwner == null
                ? OwnershipTransfer.describePaused(transfer.work())
                : "\n" + transfer.describeTransferred(work, newOwner)));
  }

  private int change(String user) throws IOException, InterruptedException {
    OwnershipTransfer transfer = new OwnershipTransfer(client(), user);
    Optional<List<Right>> newRights = Optional.ofNullable(rights).map(UsersCommand::rights);
    Optional<String> password =
        setsPassword
            ? Optional.of(context().readSecret("New password of " + user))
            : Optional.empty();
    Revocation revocation = setsPassword ? offerToRevoke(user) : new Revocation(false, "");
    String notes = revocation.notes();
    if (newOwner != null) {
      OwnedWorkList handed = transfer.transferTo(newOwner, Optional.empty());
      String outcome = transfer.describeTransferred(handed.items(), newOwner);
      if (!hasChange()) {
        return print(handed, outcome);
      }
      notes += "\n" + outcome;
    }
    String path = ApiClient.path("users", user);
    UserChange change =
        new UserChange(
            password,
            Optional.of(revocation.revokesTokens()),
            newRights,
            Optional.ofNullable(groups).map(UsersCommand::items),
            Optional.ofNullable(proxies).map(UsersCommand::items),
            Optional.ofNullable(email));
    UserJson shown =
        hasChange()
            ? client().send("PUT", path, change, UserJson.class)
            : client().get(path, UserJson.class);
    // A new password may have ended the caller's own login.
    if (!setsPassword) {
      notes += OwnershipTransfer.describePaused(transfer.work());
    }
    return print(
        shown, String.join("\n", TableLayout.align("", List.of(HEADINGS, row(shown)))) + notes);
  }

  /** Whether a password change revokes the user's API tokens, and the lines that report it. */
  private record Revocation(boolean revokesTokens, String notes) {}

  /** Decides whether to revoke the user's API tokens, and prompts for it if there is a terminal. */
  private Revocation offerToRevoke(String user) throws IOException, InterruptedException {
    List<String> all =
        client().list(ApiClient.path("users", user, "tokens"), TokenJson.class).stream()
            .map(TokenJson::name)
            .toList();
    List<String> others =
        all.stream().filter(token -> !token.equals(UserStore.Token.LOGIN_TOKEN_NAME)).toList();
    String logins =
        all.size() > others.size()
            ? "\nThe logins of %s have ended, and need 'headway login' again.".formatted(user)
            : "";
    if (others.isEmpty()) {
      return new Revocation(false, logins);
    }
    String names = String.join(", ", others);
    boolean revokes =
        revokesTokens
            || context().confirms("Also revoke the API tokens of %s (%s)?".formatted(user, names));
    return new Revocation(
        revokes,
        logins
            + (revokes
                ? "\nRevoked the API tokens: %s.".formatted(names)
                : "\nThese API tokens still work: %s. If the old password was known to others, set it again with --revoke-tokens."
                    .formatted(names)));
  }

  private static List<String> row(UserJson user) {
    return TableCells.row(
        user.name(),
        TableCells.lowerCase(user.origin()),
        user.rights(),
        user.groups(),
        user.proxies(),
        user.email());
  }
}

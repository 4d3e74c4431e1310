package dev.headway.cli.project;

import dev.headway.api.overview.Overview;
import dev.headway.api.project.Grant;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.user.OwnershipTransfer;
import dev.headway.cli.user.UsersCommand;
import dev.headway.core.RefusedException;
import dev.headway.core.user.Right;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway grant}. */
@Command(
    name = "grant",
    header = "Set the rights of a user or a group on a project.",
    footer = {"", "Example:", "  headway grant daily-sales --group analysts read,execute"})
public final class GrantCommand extends ClientCommand {
  @Parameters(index = "0", paramLabel = "PROJECT")
  String project = "";

  @Parameters(
      index = "1",
      paramLabel = "NAME",
      description = "The user, or with --group the group.")
  String name = "";

  @Parameters(
      index = "2",
      paramLabel = "RIGHTS",
      description =
          "Any of read, write, execute, schedule and admin, separated by commas; or none.")
  String rights = "";

  @Option(names = "--group", description = "NAME is a group.")
  boolean isGroup;

  @Option(
      names = "--hand-over-to",
      paramLabel = "NAME",
      description =
          "First give the user's schedules and backfills in the project to this user. Without it, those that the user may no longer run are paused.")
  @Nullable String newOwner;

  @Override
  protected int run() throws IOException, InterruptedException {
    String handed = "";
    if (newOwner != null) {
      if (isGroup) {
        throw RefusedException.invalid("A group has no schedules. Use --hand-over-to with a user.");
      }
      OwnershipTransfer transfer = new OwnershipTransfer(client(), name);
      handed =
          "\n"
              + transfer.describeTransferred(
                  transfer.transferTo(newOwner, Optional.of(project)).items(), newOwner);
    }
    List<Right> granted = UsersCommand.rights(rights);
    boolean replaced =
        client()
            .put(
                ApiClient.path("projects", project, isGroup ? "groups" : "users", name),
                mustBeNew -> new Grant(granted, mustBeNew));
    return print(
        (replaced ? "Replaced the earlier grant. " : "")
            + "The rights of %s on %s are now: %s.".formatted(name, project, rights)
            + handed
            + (replaced ? paused() : ""));
  }

  private String paused() throws IOException, InterruptedException {
    return OwnershipTransfer.describePaused(
        client().get("/overview", Overview.class).ownerless().stream()
            .filter(work -> work.project().equalsIgnoreCase(project))
            .filter(work -> isGroup || work.user().equals(name))
            .toList());
  }
}

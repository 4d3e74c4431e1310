package dev.headway.cli.client;

import dev.headway.core.RefusedException;
import java.io.IOException;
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
final class GrantCommand extends ClientCommand {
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
      description = "Of read, write, execute, schedule and admin, with commas; or none.")
  String rights = "";

  @Option(names = "--group", description = "NAME is a group.")
  boolean isGroup;

  @Option(
      names = "--hand-over-to",
      paramLabel = "NAME",
      description =
          "First give the user's schedules and backfills in the project to this user. Without it, those that the user may no longer run are paused.")
  @Nullable String heir;

  @Override
  int run() throws IOException, InterruptedException {
    String handed = "";
    if (heir != null) {
      if (isGroup) {
        throw RefusedException.invalid("A group has no schedules. Use --hand-over-to with a user.");
      }
      Handover handover = new Handover(remote(), name);
      handed =
          "\n" + handover.tellOfHanded(handover.to(heir, Optional.of(project)).list("items"), heir);
    }
    boolean replaced =
        remote()
            .put(
                Remote.path("projects", project, isGroup ? "groups" : "users", name),
                "rights",
                UsersCommand.items(rights));
    return print(
        Json.parse(""),
        (replaced ? "Replaced the earlier grant. " : "")
            + "The rights of %s on %s are now: %s.".formatted(name, project, rights)
            + handed
            + (replaced ? paused() : ""));
  }

  private String paused() throws IOException, InterruptedException {
    return Handover.tellOfPaused(
        remote().get("/overview").list("ownerless").stream()
            .filter(work -> work.text("project").equalsIgnoreCase(project))
            .filter(work -> isGroup || work.text("user").equals(name))
            .toList());
  }
}

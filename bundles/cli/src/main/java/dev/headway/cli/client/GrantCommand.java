package dev.headway.cli.client;

import java.io.IOException;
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

  @Override
  int run() throws IOException, InterruptedException {
    boolean replaced =
        remote()
            .put(
                Remote.path("projects", project, isGroup ? "groups" : "users", name),
                "rights",
                UsersCommand.items(rights));
    return print(
        Json.parse(""),
        (replaced ? "Replaced the earlier grant. " : "")
            + "The rights of %s on %s are now: %s.".formatted(name, project, rights));
  }
}

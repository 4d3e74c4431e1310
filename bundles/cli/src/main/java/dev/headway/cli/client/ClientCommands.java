package dev.headway.cli.client;

import dev.headway.cli.host.Framework;
import java.util.List;

/** The commands that go to a server. */
public final class ClientCommands {
  private ClientCommands() {}

  public static List<Object> all(Framework framework) {
    return List.of(
        new LoginCommand(),
        new LoginCommand.Logout(),
        new UploadCommand(framework),
        new ProjectsCommand(),
        new SubmitCommand(),
        new RunsCommand(),
        new StatusCommand(),
        new WhyCommand(),
        new LogsCommand(),
        new TasksCommand(),
        new ControlCommand.Kill(),
        new ControlCommand.Retry(),
        new ControlCommand.Pause(),
        new ControlCommand.Resume(),
        new ControlCommand.Succeed(),
        ScheduleCommand.withSubcommands(framework),
        new BackfillCommand(),
        new BackfillCommand.Listing(),
        new EventCommand(),
        new ImportCommand(framework),
        new WorkersCommand(),
        new QueuesCommand(),
        new PoolsCommand(),
        new InstallCommand(),
        new RestoredCommand(),
        new SecretsCommand(),
        new GrantCommand(),
        new TrustCommand(),
        new UsersCommand(),
        new TokensCommand());
  }
}

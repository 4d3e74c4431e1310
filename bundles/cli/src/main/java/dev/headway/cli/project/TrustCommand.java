package dev.headway.cli.project;

import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.ClientCommand;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway trust}. */
@Command(
    name = "trust",
    header = "Run a project's jobs without confinement, as sudo needs.",
    description = {
      "",
      "The jobs can then do everything that the server can, so anyone who may upload to the project or run it is effectively an admin. Only an admin of the server can do this.",
      ""
    })
public final class TrustCommand extends ClientCommand {
  @Parameters(paramLabel = "PROJECT")
  String project = "";

  @Option(names = "--revoke", description = "Confine its jobs again.")
  boolean revokes;

  @Override
  protected int run() throws IOException, InterruptedException {
    client().send(revokes ? "DELETE" : "PUT", ApiClient.path("projects", project, "trust"));
    return print(
        revokes
            ? "The jobs of %s are confined again, from their next attempts.".formatted(project)
            : "%s is trusted. Its jobs are not confined, and can do all that the server can."
                .formatted(project));
  }
}

package dev.headway.cli.project;

import dev.headway.api.project.NewProject;
import dev.headway.api.project.ProjectJson;
import dev.headway.api.project.SecretJson;
import dev.headway.api.project.SecretValue;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.report.TableCells;
import dev.headway.core.RefusedException;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway secrets}. */
@Command(
    name = "secrets",
    header = "List, set or delete a project's secrets.",
    footer = {"", "Example:", "  headway secrets daily-sales --set db_password < password.txt"})
public final class SecretsCommand extends ClientCommand {
  @Parameters(paramLabel = "PROJECT")
  String project = "";

  @ArgGroup Change change = new Change();

  static final class Change {
    @Option(
        names = "--set",
        paramLabel = "NAME",
        description =
            "Asks for the value, or reads it from standard input. Jobs use it as $${secret.NAME}.")
    @Nullable String set;

    @Option(names = "--delete", paramLabel = "NAME")
    @Nullable String delete;
  }

  @Override
  protected int run() throws IOException, InterruptedException {
    String path = ApiClient.path("projects", project, "secrets");
    if (change.set != null) {
      if (change.set.contains("=")) {
        throw RefusedException.invalid(
            "--set takes only the secret's name. Type the value when asked, or give it on standard input.");
      }
      String value = context().readSecret("Value of " + change.set);
      boolean isNew = !value.isBlank() && createIfMissing();
      boolean replaced =
          client()
              .put(
                  path + ApiClient.path(change.set),
                  mustBeNew -> new SecretValue(value, mustBeNew));
      return print(
          (isNew ? "Created the project %s, which did not exist. ".formatted(project) : "")
              + (replaced ? "Replaced the secret's value. " : "")
              + "Jobs of %s can now use ${secret.%s}.".formatted(project, change.set));
    }
    if (change.delete != null) {
      client().send("DELETE", path + ApiClient.path(change.delete));
      return print("Deleted the secret " + change.delete + ".");
    }
    return printTable(
        client().list(path, SecretJson.class),
        List.of("SECRET", "SET", "BY"),
        secret -> TableCells.row(secret.name(), secret.setTime(), secret.setBy()));
  }

  /** A project's first run may need its secrets, so they can be set before its first upload. */
  private boolean createIfMissing() throws IOException, InterruptedException {
    try {
      client().get(ApiClient.path("projects", project), ProjectJson.class);
    } catch (RefusedException refusal) {
      // Any other refusal is left to the request that sets the secret, which needs another right.
      if (refusal.kind() == RefusedException.Kind.NOT_FOUND) {
        client().send("POST", "/projects", new NewProject(project, project), ProjectJson.class);
        return true;
      }
    }
    return false;
  }
}

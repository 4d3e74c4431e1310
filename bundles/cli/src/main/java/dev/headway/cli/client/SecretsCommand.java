package dev.headway.cli.client;

import dev.headway.core.RefusedException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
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
final class SecretsCommand extends ClientCommand {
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
  int run() throws IOException, InterruptedException {
    String path = Remote.path("projects", project, "secrets");
    if (change.set != null) {
      if (change.set.contains("=")) {
        throw RefusedException.invalid(
            "--set takes only the secret's name. Type the value when asked, or give it on standard input.");
      }
      boolean replaced =
          remote()
              .put(path + Remote.path(change.set), "value", readSecret("Value of " + change.set));
      return print(
          Json.parse(""),
          (replaced ? "Replaced the secret's value. " : "")
              + "Jobs of %s can now use ${secret.%s}.".formatted(project, change.set));
    }
    if (change.delete != null) {
      return print(
          remote().send("DELETE", path + Remote.path(change.delete), Map.of()),
          "Deleted the secret " + change.delete + ".");
    }
    return printTable(
        remote().list(path),
        List.of("SECRET", "SET", "BY"),
        secret -> List.of(secret.text("name"), secret.localTime("setTime"), secret.text("setBy")));
  }
}

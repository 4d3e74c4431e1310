package dev.headway.cli.client;

import dev.headway.core.RefusedException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code headway workers}. */
@Command(
    name = "workers",
    header = "List the workers, or drain, decommission or resume one.",
    description = {
      "",
      "A draining worker gets no new runs. One that is decommissioned is given up at once, with whatever it still has, and stops.",
      ""
    })
final class WorkersCommand extends ClientCommand {
  @Parameters(index = "0", arity = "0..1", paramLabel = "ID")
  @Nullable String id;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "ACTION",
      description = "drain, decommission or resume.")
  String action = "";

  @Override
  int run() throws IOException, InterruptedException {
    if (id == null) {
      return printTable(
          remote().list("/workers"),
          List.of("ID", "SLOTS", "RUNS", "LABELS", "CONFINEMENT", ""),
          worker ->
              List.of(
                  worker.text("id"),
                  worker.text("usedSlots") + " of " + worker.text("slots"),
                  worker.text("runs"),
                  worker.joined("labels"),
                  worker.text("confinement").toLowerCase(Locale.ROOT),
                  notes(worker)));
    }
    String news =
        switch (action) {
          case "drain" ->
              "is draining. It can be stopped once 'headway workers' shows it with no runs";
          case "decommission" -> "is decommissioned";
          case "resume" -> "takes runs again";
          default ->
              throw RefusedException.invalid("ACTION must be drain, decommission or resume.");
        };
    return print(
        remote().send("POST", Remote.path("workers", id, action), Map.of()),
        "Worker " + id + " " + news + ".");
  }

  private static String notes(Json worker) {
    return Stream.of(
            worker.has("note") ? "It " + worker.text("note") + "." : "",
            worker.text("confinement").equals("UNAVAILABLE")
                ? "It runs only trusted projects, and what admins uploaded and started."
                : "",
            worker.has("confinementNote") ? worker.text("confinementNote") : "")
        .filter(note -> !note.isEmpty())
        .collect(Collectors.joining(" "));
  }
}

package dev.headway.cli.cluster;

import dev.headway.api.cluster.WorkerJson;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.report.TableCells;
import dev.headway.core.RefusedException;
import dev.headway.core.worker.Confinement;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code headway workers}. */
@Command(
    name = "workers",
    header = "List the workers, or drain, decommission, remove or resume one.",
    description = {
      "",
      "A draining worker gets no new runs. A decommissioned worker loses its remaining work at once, and stops. Removing it then takes it off the list.",
      ""
    })
public final class WorkersCommand extends ClientCommand {
  @Parameters(index = "0", arity = "0..1", paramLabel = "ID")
  @Nullable String id;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "ACTION",
      description = "drain, decommission, remove or resume.")
  String action = "";

  @Override
  protected int run() throws IOException, InterruptedException {
    if (id == null) {
      return printTable(
          client().list("/workers", WorkerJson.class),
          List.of("ID", "SLOTS", "RUNS", "LABELS", "CONFINEMENT", ""),
          worker ->
              TableCells.row(
                  worker.id(),
                  worker.usedSlots() + " of " + worker.slots(),
                  worker.runs(),
                  worker.labels(),
                  TableCells.lowerCase(worker.confinement()),
                  notes(worker)));
    }
    String outcome =
        switch (action) {
          case "drain" ->
              "is draining. It can be stopped once 'headway workers' shows it with no runs";
          case "decommission" -> "is decommissioned";
          case "remove" -> "is removed";
          case "resume" -> "takes runs again";
          default ->
              throw RefusedException.invalid(
                  "ACTION must be drain, decommission, remove or resume.");
        };
    if (action.equals("remove")) {
      client().send("DELETE", ApiClient.path("workers", id));
    } else {
      client().send("POST", ApiClient.path("workers", id, action));
    }
    return print("Worker " + id + " " + outcome + ".");
  }

  private static String notes(WorkerJson worker) {
    return Stream.of(
            worker.note().map("It %s."::formatted).orElse(""),
            worker.confinement() == Confinement.Kind.UNAVAILABLE
                ? "It runs only trusted projects, and what admins uploaded and started."
                : "",
            worker.confinementNote().orElse(""))
        .filter(note -> !note.isEmpty())
        .collect(Collectors.joining(" "));
  }
}

package dev.headway.cli.cluster;

import dev.headway.api.cluster.Doubt;
import dev.headway.api.cluster.Restore;
import dev.headway.api.cluster.RestoreDecision;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.report.TableCells;
import dev.headway.cli.report.TableLayout;
import dev.headway.core.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway restored}. */
@Command(
    name = "restored",
    header = "After a restore, rerun or abandon work that may already have run.",
    description = {
      "",
      "A restored server starts no job until it is given --all. Abandoning kills a run, skips a schedule's ticks and cancels a backfill.",
      ""
    },
    footer = {
      "",
      "Example:",
      "  headway restored rerun run:12 schedule:3",
      "  headway restored abandon --all"
    })
public final class RestoredCommand extends ClientCommand {
  @Parameters(index = "0", arity = "0..1", paramLabel = "ACTION", description = "rerun or abandon.")
  @Nullable String action;

  @Parameters(index = "1..*", paramLabel = "ID", description = "As in the list, such as run:12.")
  List<String> ids = new ArrayList<>();

  @Option(
      names = "--all",
      description = "Apply the action to every undecided item. This ends the hold.")
  boolean isForAll;

  @Override
  protected int run() throws IOException, InterruptedException {
    if (action == null && !isForAll) {
      return show(client().get("/restore", Restore.class));
    }
    if (!"rerun".equals(action) && !"abandon".equals(action)) {
      throw RefusedException.invalid("ACTION must be rerun or abandon.");
    }
    if (ids.isEmpty() != isForAll) {
      throw RefusedException.invalid("Give either ids from 'headway restored', or --all.");
    }
    return show(
        client()
            .send(
                "POST",
                "/restore/" + action,
                new RestoreDecision(
                    Optional.of(ids).filter(any -> !isForAll),
                    Optional.of(true).filter(any -> isForAll)),
                Restore.class));
  }

  private int show(Restore restore) {
    if (!restore.isHeld()) {
      return print(restore, "The server is not held.");
    }
    List<Doubt> items = restore.items();
    List<String> lines = new ArrayList<>();
    lines.add(
        "The server is held. Its backup has no data after %s."
            .formatted(TableCells.text(restore.backupTime())));
    if (items.isEmpty()) {
      lines.add(
          "Nothing is in doubt. Once no other server runs these flows, end the hold with 'headway restored rerun --all'.");
    } else {
      lines.addAll(
          TableLayout.align(
              "",
              Stream.concat(
                      Stream.of(List.of("ID", "PROJECT", "FLOW", "DECIDED", "")),
                      items.stream().map(RestoredCommand::row))
                  .toList()));
      lines.add(
          "End the hold with 'headway restored rerun --all' or 'headway restored abandon --all'.");
    }
    return print(restore, lines);
  }

  private static List<String> row(Doubt item) {
    return List.of(
        item.id(), item.project(), item.flow(), item.willRerun() ? "rerun" : "", item.work());
  }
}

package dev.headway.cli.client;

import dev.headway.cli.options.KeyValue;
import dev.headway.cli.report.Columns;
import dev.headway.cli.report.Words;
import dev.headway.core.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway backfill}. */
@Command(
    name = "backfill",
    header = "Run a flow for each tick of a past range.",
    footer = {
      "",
      "Example:",
      "  headway backfill sales daily --from 2026-03-01 --to 2026-03-07 --parallel 2"
    })
final class BackfillCommand extends ClientCommand {
  @Parameters(index = "0", paramLabel = "PROJECT")
  String project = "";

  @Parameters(index = "1", paramLabel = "FLOW")
  String flow = "";

  @Option(
      names = "--from",
      required = true,
      paramLabel = "TIME",
      description = "A date or a time, in the schedule's zone.")
  String from = "";

  @Option(
      names = "--to",
      required = true,
      paramLabel = "TIME",
      description = "A date includes its whole day.")
  String to = "";

  @Option(
      names = "--only",
      paramLabel = "CHOICE",
      description =
          "The ticks that are missing (not done), those of them that failed, or all. Default: missing")
  String choice = "missing";

  @Option(
      names = "--parallel",
      paramLabel = "N",
      description = "How many runs go at once. Default: 1")
  int parallel = 1;

  @Option(names = "--newest-first")
  boolean isNewestFirst;

  @Option(
      names = "--schedule",
      paramLabel = "NAME",
      description =
          "Whose ticks and options to use. Default: the flow's own, or else each midnight")
  @Nullable String schedule;

  @Option(
      names = {"-p", "--parameter"},
      paramLabel = "key=value",
      parameterConsumer = KeyValue.class,
      description = "A flow parameter.")
  Map<String, String> parameters = new LinkedHashMap<>();

  @Option(
      names = "--ignore-conditions",
      description = "Go ahead without the flows that the schedule waits for.")
  boolean ignoresConditions;

  @Option(
      names = "--dry-run",
      description = "Print the times and which would wait, and start nothing.")
  boolean isDryRun;

  @Option(names = "--yes", description = "Confirm a backfill of more than 100 runs.")
  boolean isConfirmed;

  @Override
  int run() throws IOException, InterruptedException {
    Map<String, Object> request =
        new HashMap<>(
            Map.of(
                "from",
                from,
                "to",
                to,
                "choice",
                choice,
                "parallel",
                parallel,
                "isNewestFirst",
                isNewestFirst,
                "parameters",
                parameters,
                "ignoresConditions",
                ignoresConditions,
                "isConfirmed",
                isConfirmed));
    Optional.ofNullable(schedule).ifPresent(name -> request.put("schedule", name));
    String path = Remote.path("projects", project, "flows", flow, "backfills");
    Json plan = remote().send("POST", path + "/plan", request);
    Map<String, String> waits = new LinkedHashMap<>();
    plan.list("waiting").forEach(wait -> waits.put(wait.text("time"), wait.text("reason")));
    if (isDryRun) {
      return print(
          plan,
          plan.texts("times").stream()
              .map(time -> waits.containsKey(time) ? time + "  " + waits.get(time) : time)
              .toList());
    }
    Json backfill = remote().send("POST", path, request);
    long total = Long.parseLong(backfill.text("total"));
    List<String> lines = new ArrayList<>();
    lines.add(
        total == 0
            ? "Backfill %s has nothing to run: no tick in the range is %s. '--only all' runs them all again."
                .formatted(backfill.text("id"), choice.toLowerCase(Locale.ROOT))
            : "Started backfill %s, of %s. 'headway backfills' shows how far it is."
                .formatted(backfill.text("id"), Words.count(total, "run")));
    waits.entrySet().stream()
        .findFirst()
        .ifPresent(
            first ->
                lines.add(
                    "%s cannot start yet. The first is for %s: %s"
                        .formatted(
                            Words.count(waits.size(), "run"), first.getKey(), first.getValue())));
    return print(backfill, lines);
  }

  /** {@code headway backfills}. */
  @Command(name = "backfills", header = "List backfills, or pause, resume or cancel one.")
  static final class Listing extends ClientCommand {
    private static final List<String> HEADINGS =
        List.of("ID", "PROJECT", "FLOW", "STATE", "RUNS", "");

    @Parameters(index = "0", arity = "0..1", paramLabel = "ID")
    @Nullable Long id;

    @Parameters(
        index = "1",
        arity = "0..1",
        paramLabel = "ACTION",
        description = "pause, resume or cancel.")
    @Nullable String action;

    @Override
    int run() throws IOException, InterruptedException {
      if (id == null) {
        return printTable(remote().list("/backfills", Map.of(), 50), HEADINGS, Listing::row);
      }
      if (action != null && !List.of("pause", "resume", "cancel").contains(action)) {
        throw RefusedException.invalid("ACTION must be pause, resume or cancel.");
      }
      Json backfill =
          action == null
              ? remote().get(Remote.path("backfills", id))
              : remote().send("POST", Remote.path("backfills", id, action), Map.of());
      return print(backfill, Columns.align("", List.of(HEADINGS, row(backfill))));
    }

    private static List<String> row(Json backfill) {
      String counts =
          backfill.child("runs").asMap().entrySet().stream()
              .map(count -> count.getValue() + " " + count.getKey().toLowerCase(Locale.ROOT))
              .collect(Collectors.joining(", "));
      return List.of(
          backfill.text("id"),
          backfill.text("project"),
          backfill.text("flow"),
          backfill.text("state"),
          (counts.isEmpty() ? "none" : counts) + " of " + backfill.text("total"),
          backfill.text("reason"));
    }
  }
}

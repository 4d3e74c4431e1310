package dev.headway.cli.client;

import dev.headway.cli.host.Framework;
import dev.headway.core.Times;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway schedule}, and its subcommands. */
@Command(
    name = "schedule",
    header = "Preview, set, list or pause schedules.",
    synopsisSubcommandLabel = "COMMAND",
    description = {"", "With no command, it lists the schedules.", ""})
final class ScheduleCommand extends ClientCommand {
  static CommandLine withSubcommands(Framework framework) {
    return new CommandLine(new ScheduleCommand())
        .addSubcommand(new SchedulePreviewCommand(framework))
        .addSubcommand(new ScheduleSetCommand())
        .addSubcommand(new Ticks())
        .addSubcommand(new Pause())
        .addSubcommand(new Resume())
        .addSubcommand(new Delete());
  }

  @Override
  int run() throws IOException, InterruptedException {
    return printTable(
        remote().list("/schedules"),
        List.of("PROJECT", "FLOW", "NAME", "WHEN", "ZONE", "NEXT"),
        schedule -> {
          Json setting = schedule.child("setting");
          return List.of(
              schedule.text("project"),
              schedule.text("flow"),
              schedule.text("name"),
              setting.has("cron")
                  ? setting.text("cron")
                  : setting.has("period") ? "every " + setting.text("period") : "once",
              setting.text("zone"),
              next(schedule));
        });
  }

  static String next(Json schedule) {
    return schedule.has("pause")
        ? schedule.text("pause")
        : schedule
            .time("nextTime")
            .map(
                time ->
                    Times.format(
                        time.toEpochMilli(), ZoneId.of(schedule.child("setting").text("zone"))))
            .orElse("never");
  }

  /** A command on one schedule. */
  abstract static class OfOne extends ClientCommand {
    @Parameters(index = "0", paramLabel = "PROJECT")
    String project = "";

    @Parameters(index = "1", paramLabel = "FLOW")
    String flow = "";

    @Option(
        names = "--name",
        paramLabel = "NAME",
        description =
            "Which of the flow's schedules; trigger is the one in its file. Default: default")
    String name = "default";

    String path() {
      return Remote.path("projects", project, "flows", flow, "schedules", name);
    }

    int show(Json schedule) {
      return print(
          schedule,
          "Schedule '%s' of %s/%s. %s"
              .formatted(
                  name,
                  project,
                  flow,
                  schedule.has("pause")
                      ? next(schedule)
                      : "Its next tick: " + next(schedule) + "."));
    }
  }

  @Command(
      name = "ticks",
      header = "Show what came of a schedule's latest ticks, and what they wait for.")
  static final class Ticks extends OfOne {
    @Option(
        names = {"-n", "--limit"},
        paramLabel = "N",
        description = "Default: 20")
    int limit = 20;

    @Override
    int run() throws IOException, InterruptedException {
      return printTable(
          remote().list(path() + "/ticks", Map.of(), limit),
          List.of("TICK", "STATE", "RUN", ""),
          tick ->
              List.of(
                  tick.localTime("time"),
                  tick.text("state") + (tick.text("isOverdue").equals("true") ? ", LATE" : ""),
                  tick.text("run"),
                  tick.text("reason")));
    }
  }

  @Command(name = "pause", header = "Keep a schedule from starting runs.")
  static final class Pause extends OfOne {
    @Override
    int run() throws IOException, InterruptedException {
      return show(remote().send("POST", path() + "/pause", Map.of()));
    }
  }

  @Command(name = "resume", header = "End a schedule's pause.")
  static final class Resume extends OfOne {
    @Override
    int run() throws IOException, InterruptedException {
      return show(remote().send("POST", path() + "/resume", Map.of()));
    }
  }

  @Command(name = "delete", header = "Delete a schedule.")
  static final class Delete extends OfOne {
    @Override
    int run() throws IOException, InterruptedException {
      return print(
          remote().send("DELETE", path(), Map.of()),
          "Deleted the schedule '%s' of %s/%s.".formatted(name, project, flow));
    }
  }
}

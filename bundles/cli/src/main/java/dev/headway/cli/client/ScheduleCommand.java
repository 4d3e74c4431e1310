package dev.headway.cli.client;

import static java.util.Objects.requireNonNullElse;

import dev.headway.cli.host.Framework;
import dev.headway.cli.options.CommonOptions;
import dev.headway.core.RefusedException;
import dev.headway.core.Times;
import dev.headway.core.trigger.Timetable;
import dev.headway.core.trigger.Timing;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code headway schedule}, and its subcommands. */
@Command(
    name = "schedule",
    header = "Preview, set, list or pause schedules.",
    synopsisSubcommandLabel = "COMMAND",
    description = {"", "With no command, it lists the schedules.", ""})
final class ScheduleCommand extends ClientCommand {
  static CommandLine withSubcommands(Framework framework) {
    return new CommandLine(new ScheduleCommand())
        .addSubcommand(new Preview(framework))
        .addSubcommand(new Put())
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

  private static String next(Json schedule) {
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

  @Command(
      name = "preview",
      header = "Print the next times of a cron expression. It needs no server.",
      sortOptions = false,
      footer = {
        "",
        "Example:",
        "  headway schedule preview '30 2 * * *' --zone America/New_York --from 2026-03-07T00:00"
      })
  @SuppressWarnings("NullAway.Init") // picocli fills the fields.
  static final class Preview implements Callable<Integer> {
    private final Framework framework;

    @Spec CommandSpec spec;

    @Parameters(paramLabel = "CRON", description = "Five fields, or Quartz's six or seven.")
    String cron;

    @Option(names = "--zone", paramLabel = "ZONE", description = "Default: this machine's")
    String zone = ZoneId.systemDefault().getId();

    @Option(
        names = "--from",
        paramLabel = "TIME",
        description = "A date or a time in the zone, which itself counts. Default: now")
    @Nullable String from;

    @Option(names = "--count", paramLabel = "N", description = "Default: 10")
    int count = 10;

    @Mixin CommonOptions common;

    Preview(Framework framework) {
      this.framework = framework;
    }

    @Override
    public Integer call() {
      if (count < 1) {
        throw RefusedException.invalid("--count must be at least 1.");
      }
      ZoneId place = Times.zone("--zone", zone);
      Timetable timetable =
          framework
              .service(Timetable.Reader.class)
              .read(new Timing(cron, null, place.getId(), -1, -1));
      OptionalLong next =
          timetable.after(
              (from == null ? System.currentTimeMillis() : Times.parse("--from", from, place)) - 1);
      if (next.isEmpty()) {
        throw RefusedException.invalid("This 'cron' never fires from then on.");
      }
      for (int left = count; left > 0 && next.isPresent(); left--) {
        spec.commandLine().getOut().println(Times.format(next.getAsLong(), place));
        next = timetable.after(next.getAsLong());
      }
      return ExitCode.OK;
    }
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
      name = "set",
      header = "Add or replace a schedule.",
      description = {
        "",
        "One that is replaced keeps its SLA. It also keeps its run options, unless -p or --concurrency is given.",
        ""
      },
      footer = {
        "",
        "Example:",
        "  headway schedule set sales daily --cron '0 4 * * *' --zone Europe/Berlin --deadline 07:00"
      })
  static final class Put extends OfOne {
    private final Map<String, Object> setting = new HashMap<>();

    @Option(
        names = "--cron",
        paramLabel = "CRON",
        description = "Five fields, or Quartz's six or seven.")
    void setCron(String value) {
      setting.put("cron", value);
    }

    @Option(
        names = {"--every", "--period"},
        paramLabel = "PERIOD",
        description =
            "Instead of --cron: as in 90m or 2w, from --start. With neither, it fires once, at --start.")
    void setPeriod(String value) {
      setting.put("period", value);
    }

    @Option(names = "--zone", paramLabel = "ZONE", description = "Default: the server's")
    void setZone(String value) {
      setting.put("zone", value);
    }

    @Option(names = "--start", paramLabel = "TIME")
    void setStart(String value) {
      setting.put("start", value);
    }

    @Option(names = "--end", paramLabel = "TIME")
    void setEnd(String value) {
      setting.put("end", value);
    }

    @Option(
        names = "--missed",
        paramLabel = "POLICY",
        description = "Which missed ticks still get a run: none, latest or all. Default: latest")
    void setMissed(String value) {
      setting.put("missed", value);
    }

    @Option(
        names = "--deadline",
        paramLabel = "HH:MM",
        description = "Alert if a tick's run has not succeeded by this time of day.")
    void setDeadline(String value) {
      setting.put("deadline", value);
    }

    @Option(
        names = "--max-wait",
        paramLabel = "DURATION",
        description = "How long a tick waits for the three below. Default: 10d")
    void setMaxWait(String value) {
      setting.put("maxWait", value);
    }

    @Option(
        names = "--after-flow",
        paramLabel = "[PROJECT/]FLOW",
        description = "Wait until that flow has succeeded for the tick's interval.")
    List<String> flows = new ArrayList<>();

    @Option(
        names = "--after-file",
        paramLabel = "GLOB",
        description = "Wait until such a file is on the server.")
    List<String> files = new ArrayList<>();

    @Option(
        names = "--after-event",
        paramLabel = "NAME",
        description = "Wait for 'headway event PROJECT NAME'.")
    List<String> events = new ArrayList<>();

    @Option(
        names = {"-p", "--parameter"},
        paramLabel = "key=value",
        description = "A flow parameter.")
    Map<String, String> parameters = new LinkedHashMap<>();

    @Option(
        names = "--concurrency",
        paramLabel = "OPTION",
        description =
            "If the flow is still running: skip, ignore, pipeline or queue. Default: skip")
    @Nullable String concurrency;

    @Override
    int run() throws IOException, InterruptedException {
      List<Object> conditions = new ArrayList<>();
      flows.stream()
          .map(other -> other.split("/", 2))
          .forEach(
              parts ->
                  conditions.add(
                      Map.of(
                          "type",
                          "flow",
                          "parameters",
                          parts.length == 2
                              ? Map.of("project", parts[0], "flow", parts[1])
                              : Map.of("flow", parts[0]))));
      files.forEach(
          glob -> conditions.add(Map.of("type", "file", "parameters", Map.of("path", glob))));
      events.forEach(
          event -> conditions.add(Map.of("type", "event", "parameters", Map.of("name", event))));
      setting.put("conditions", conditions);
      if (!parameters.isEmpty() || concurrency != null) {
        setting.put(
            "options",
            Map.of(
                "parameters", parameters, "concurrency", requireNonNullElse(concurrency, "skip")));
      }
      return show(remote().send("PUT", path(), setting));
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
                  tick.text("state"),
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

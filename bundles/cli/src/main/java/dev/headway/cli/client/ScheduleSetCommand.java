package dev.headway.cli.client;

import dev.headway.cli.options.KeyValue;
import dev.headway.core.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code headway schedule set}. */
@Command(
    name = "set",
    header = "Add or replace a schedule.",
    description = {
      "",
      "One that is replaced keeps its zone and its SLA, and its run options unless -p or --concurrency is given. If it would lose anything else that the command does not repeat, the command is refused, unless --replace is given.",
      ""
    },
    footer = {
      "",
      "Example:",
      "  headway schedule set sales daily --cron '0 4 * * *' --zone Europe/Berlin --deadline 07:00"
    })
final class ScheduleSetCommand extends ScheduleCommand.OfOne {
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

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      description = "Default: as it was, or the server's")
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
      parameterConsumer = KeyValue.class,
      description = "A flow parameter.")
  Map<String, String> parameters = new LinkedHashMap<>();

  @Option(
      names = "--concurrency",
      paramLabel = "OPTION",
      description = "If the flow is still running: skip, ignore, pipeline or queue. Default: skip")
  @Nullable String concurrency;

  @Option(
      names = "--replace",
      description = "Drop the settings of the present schedule that are not given again.")
  boolean replaces;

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
      Map<String, Object> options = new HashMap<>(Map.of("parameters", parameters));
      Optional.ofNullable(concurrency).ifPresent(option -> options.put("concurrency", option));
      setting.put("options", options);
    }
    if (!replaces) {
      present().ifPresent(old -> new ScheduleReplacement(old.child("setting")).carryInto(setting));
    }
    return show(remote().send("PUT", path(), setting));
  }

  private Optional<Json> present() throws IOException, InterruptedException {
    try {
      return Optional.of(remote().get(path()));
    } catch (RefusedException refusal) {
      if (refusal.kind() != RefusedException.Kind.NOT_FOUND) {
        throw refusal;
      }
      return Optional.empty();
    }
  }
}

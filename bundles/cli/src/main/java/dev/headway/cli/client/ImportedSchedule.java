package dev.headway.cli.client;

import dev.headway.core.Masks;
import dev.headway.core.RefusedException;
import dev.headway.core.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns what Azkaban says of a schedule into what Headway's API takes. */
final class ImportedSchedule {
  private static final Pattern PERIOD = Pattern.compile("(\\d+) (\\w+)\\(s\\)");

  /** Azkaban looks at its schedules once a minute. */
  private static final Duration LONGEST_LAG = Duration.ofMinutes(10);

  private ImportedSchedule() {}

  /**
   * Refuses one that cannot be copied. Azkaban does not tell a schedule's end, but one that has
   * ended has no next time to come.
   */
  static void check(Json schedule, ZoneId zone, Instant now) {
    String next = schedule.text("nextExecTime");
    if (next.equals("null")
        || Times.parse("nextExecTime", next, zone) < now.minus(LONGEST_LAG).toEpochMilli()) {
      throw RefusedException.invalid("It has no next time in Azkaban, so it seems to have ended.");
    }
    if (schedule.child("executionOptions").object().toString().contains(Masks.MASK)) {
      throw RefusedException.invalid(
          "One of its parameters is masked there. Set the schedule by hand.");
    }
  }

  static Map<String, Object> setting(Json schedule, Json sla, ZoneId zone) {
    Map<String, Object> setting =
        new HashMap<>(
            Map.of(
                "zone",
                zone.getId(),
                "isPaused",
                true,
                "missed",
                schedule.text("backExecuteOnce").equals("true") ? "LATEST" : "NONE",
                "options",
                options(schedule.child("executionOptions"), sla)));
    Matcher period = PERIOD.matcher(schedule.text("period"));
    if (schedule.has("cronExpression")) {
      setting.put("cron", schedule.text("cronExpression"));
    } else {
      setting.put("start", schedule.text("firstSchedTime"));
      if (period.matches()) {
        setting.put(
            "period",
            period.group(1)
                + (period.group(2).equals("month") ? "M" : period.group(2).substring(0, 1)));
      }
    }
    return setting;
  }

  private static Map<String, Object> options(Json given, Json sla) {
    Map<String, Map<String, String>> byNode = new HashMap<>();
    given
        .child("runtimeProperties")
        .object()
        .keySet()
        .forEach(node -> byNode.put(node, given.child("runtimeProperties").child(node).asMap()));
    Map<String, String> parameters = new HashMap<>(given.child("flowParameters").asMap());
    Optional.ofNullable(byNode.remove("ROOT")).ifPresent(parameters::putAll);
    String concurrency = given.text("concurrentOption");
    Map<String, Object> options =
        new HashMap<>(
            Map.of(
                "parameters",
                parameters,
                "nodeProperties",
                byNode,
                "disabled",
                disabled(given.list("disabledJobs"), "").toList(),
                "concurrency",
                List.of("skip", "pipeline", "queue").contains(concurrency) ? concurrency : "ignore",
                "mailOnFirstFailure",
                !given.text("notifyOnFirstFailure").equals("false"),
                "slaEmails",
                sla.texts("slaEmails"),
                "slas",
                sla.list("settings").stream().map(ImportedSchedule::rule).toList()));
    if (given.has("pipelineLevel")) {
      options.put("pipelineLevel", given.text("pipelineLevel"));
    }
    // Left out, the flow's own action holds, as it does for a schedule that asked for nothing.
    if (given.text("failureActionOverridden").equals("true")
        || !given.text("failureAction").equals("FINISH_CURRENTLY_RUNNING")) {
      options.put("failureAction", given.text("failureAction"));
    }
    Stream.of("successEmails", "failureEmails")
        .filter(list -> given.text(list + "Overridden").equals("true"))
        .forEach(list -> options.put(list, given.texts(list)));
    return options;
  }

  private static Stream<String> disabled(List<Json> entries, String prefix) {
    return entries.stream()
        .flatMap(
            entry ->
                entry.has("children")
                    ? disabled(entry.list("children"), prefix + entry.text("name") + ":")
                    : Stream.of(prefix + entry.text("name")));
  }

  private static Map<String, Object> rule(Json rule) {
    return Map.of(
        "job",
        rule.text("id"),
        "needsSuccess",
        rule.text("rule").startsWith("SUCC"),
        "within",
        rule.text("duration"),
        "alerts",
        rule.texts("actions").contains("EMAIL"),
        "kills",
        rule.texts("actions").contains("KILL"));
  }
}

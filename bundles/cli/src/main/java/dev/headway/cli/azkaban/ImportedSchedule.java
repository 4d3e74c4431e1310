package dev.headway.cli.azkaban;

import dev.headway.api.json.Json;
import dev.headway.api.run.OptionsJson;
import dev.headway.api.schedule.ScheduleSetting;
import dev.headway.core.RefusedException;
import dev.headway.core.Times;
import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.trigger.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Converts a schedule from Azkaban's replies into a request for Headway's API. */
final class ImportedSchedule {
  private static final Pattern PERIOD = Pattern.compile("(\\d+) (\\w+)\\(s\\)");

  /**
   * How far in the past a live schedule's next time may be. Azkaban checks its schedules once a
   * minute.
   */
  private static final Duration MAX_LAG = Duration.ofMinutes(10);

  private ImportedSchedule() {}

  /**
   * Refuses a schedule that cannot be copied. Azkaban does not report a schedule's end time, so an
   * ended schedule is recognised by having no future execution time.
   */
  static void check(AzkabanJson schedule, ZoneId zone, Instant now) {
    String next = schedule.text("nextExecTime");
    if (next.equals("null")
        || Times.parse("nextExecTime", next, zone) < now.minus(MAX_LAG).toEpochMilli()) {
      throw RefusedException.invalid("It has no next time in Azkaban, so it seems to have ended.");
    }
    if (schedule.child("executionOptions").object().toString().contains(Masks.MASK)) {
      throw RefusedException.invalid(
          "One of its parameters is masked there. Set the schedule by hand.");
    }
  }

  static ScheduleSetting setting(AzkabanJson schedule, AzkabanJson sla, ZoneId zone) {
    Optional<String> cron =
        Optional.of(schedule.text("cronExpression")).filter(any -> schedule.has("cronExpression"));
    Optional<String> period =
        Optional.of(PERIOD.matcher(schedule.text("period")))
            .filter(given -> cron.isEmpty() && given.matches())
            .map(
                given ->
                    given.group(1)
                        + (given.group(2).equals("month") ? "M" : given.group(2).substring(0, 1)));
    return new ScheduleSetting(
        cron,
        period,
        Optional.of(zone.getId()),
        Optional.of(schedule.text("firstSchedTime")).filter(any -> cron.isEmpty()),
        Optional.empty(),
        Optional.of(
            schedule.text("backExecuteOnce").equals("true")
                ? Schedule.Missed.LATEST
                : Schedule.Missed.NONE),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.of(true),
        Optional.of(options(schedule.child("executionOptions"), sla)));
  }

  private static OptionsJson options(AzkabanJson given, AzkabanJson sla) {
    Map<String, Map<String, String>> byNode = new HashMap<>();
    given
        .child("runtimeProperties")
        .object()
        .keySet()
        .forEach(node -> byNode.put(node, given.child("runtimeProperties").child(node).asMap()));
    Map<String, String> parameters = new HashMap<>(given.child("flowParameters").asMap());
    Optional.ofNullable(byNode.remove("ROOT")).ifPresent(parameters::putAll);
    // If the action is omitted, the flow's own action applies, as it does in Azkaban for a schedule
    // that did not choose one.
    boolean setsFailureAction =
        given.text("failureActionOverridden").equals("true")
            || !given.text("failureAction").equals("FINISH_CURRENTLY_RUNNING");
    return new OptionsJson(
        Optional.of(parameters),
        Optional.of(byNode),
        Optional.of(disabled(given.list("disabledJobs"), "").toList()),
        setsFailureAction
            ? Optional.of(
                Json.readValue("failureAction", given.text("failureAction"), FailureAction.class))
            : Optional.empty(),
        Optional.of(concurrency(given.text("concurrentOption"))),
        given.has("pipelineLevel")
            ? Optional.of(
                Json.readValue("pipelineLevel", given.text("pipelineLevel"), Integer.class))
            : Optional.empty(),
        emails(given, "successEmails"),
        emails(given, "failureEmails"),
        Optional.of(!given.text("notifyOnFirstFailure").equals("false")),
        Optional.of(sla.list("settings").stream().map(ImportedSchedule::rule).toList()),
        Optional.of(sla.texts("slaEmails")),
        Optional.empty());
  }

  private static RunOptions.Concurrency concurrency(String option) {
    return switch (option) {
      case "skip" -> RunOptions.Concurrency.SKIP;
      case "pipeline" -> RunOptions.Concurrency.PIPELINE;
      case "queue" -> RunOptions.Concurrency.QUEUE;
      default -> RunOptions.Concurrency.IGNORE;
    };
  }

  private static Optional<List<String>> emails(AzkabanJson given, String list) {
    return Optional.of(given.texts(list))
        .filter(any -> given.text(list + "Overridden").equals("true"));
  }

  private static Stream<String> disabled(List<AzkabanJson> entries, String prefix) {
    return entries.stream()
        .flatMap(
            entry ->
                entry.has("children")
                    ? disabled(entry.list("children"), prefix + entry.text("name") + ":")
                    : Stream.of(prefix + entry.text("name")));
  }

  private static OptionsJson.SlaRule rule(AzkabanJson rule) {
    return new OptionsJson.SlaRule(
        Optional.of(rule.text("id")),
        rule.text("duration"),
        Optional.of(rule.text("rule").startsWith("SUCC")),
        Optional.of(rule.texts("actions").contains("EMAIL")),
        Optional.of(rule.texts("actions").contains("KILL")));
  }
}

package dev.headway.cli.schedule;

import dev.headway.api.run.OptionsJson;
import dev.headway.api.schedule.ConditionJson;
import dev.headway.api.schedule.ScheduleSetting;
import dev.headway.cli.report.TableCells;
import dev.headway.core.RefusedException;
import dev.headway.internal.project.Secret;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.trigger.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Keeps a command that changes one setting of a schedule from silently dropping the others.
 *
 * @param old the definition that is about to be replaced
 */
record ScheduleReplacement(ScheduleSetting old) {
  /**
   * Returns the new definition, completed with the old zone and, for an unchanged period, the old
   * start. Refuses it if any other setting would be lost.
   */
  ScheduleSetting complete(ScheduleSetting next) {
    List<String> lost = lostBy(next);
    if (!lost.isEmpty()) {
      throw RefusedException.conflict(
          "The schedule would lose %s. Give that again, or add --replace to drop it."
              .formatted(String.join(", ", lost)));
    }
    boolean keepsPeriod = next.period().isPresent() && next.period().equals(old.period());
    return new ScheduleSetting(
        next.cron(),
        next.period(),
        next.zone().or(old::zone),
        keepsPeriod ? next.start().or(old::start) : next.start(),
        next.end(),
        next.missed(),
        next.conditions(),
        next.maxWait(),
        next.deadline(),
        next.isPaused(),
        next.options());
  }

  private List<String> lostBy(ScheduleSetting next) {
    List<String> lost = new ArrayList<>();
    dropped("--deadline", old.deadline(), next.deadline()).ifPresent(lost::add);
    dropped("--end", old.end(), next.end()).ifPresent(lost::add);
    dropped("--max-wait", old.maxWait(), next.maxWait()).ifPresent(lost::add);
    dropped(
            "--missed",
            old.missed().filter(policy -> policy != Schedule.Missed.LATEST),
            next.missed())
        .ifPresent(lost::add);
    List<String> keptTypes =
        next.conditions().orElse(List.of()).stream().map(ConditionJson::type).toList();
    old.conditions().orElse(List.of()).stream()
        .filter(condition -> !keptTypes.contains(condition.type()))
        .forEach(
            condition ->
                lost.add("the condition " + condition.type() + " " + condition.parameters()));
    if (old.options().isPresent() && next.options().isPresent()) {
      lost.addAll(lostOptions(old.options().get(), next.options().get()));
    }
    return lost;
  }

  private static List<String> lostOptions(OptionsJson before, OptionsJson after) {
    List<String> lost = new ArrayList<>();
    before.parameters().orElse(Map.of()).keySet().stream()
        .filter(
            key ->
                Stream.of(key, Secret.PREFIX + key)
                    .noneMatch(after.parameters().orElse(Map.of())::containsKey))
        .forEach(key -> lost.add("-p " + key));
    dropped(
            "--concurrency",
            before.concurrency().filter(option -> option != RunOptions.Concurrency.SKIP),
            after.concurrency())
        .ifPresent(lost::add);
    before
        .disabled()
        .filter(jobs -> !jobs.isEmpty())
        .ifPresent(jobs -> lost.add("the disabling of " + TableCells.text(jobs)));
    before
        .nodeProperties()
        .filter(byNode -> !byNode.isEmpty())
        .ifPresent(any -> lost.add("its nodeProperties"));
    before.failureAction().ifPresent(any -> lost.add("its failureAction"));
    before.defaultFailureAction().ifPresent(any -> lost.add("its defaultFailureAction"));
    before.successEmails().ifPresent(any -> lost.add("its successEmails"));
    before.failureEmails().ifPresent(any -> lost.add("its failureEmails"));
    return lost;
  }

  private static Optional<String> dropped(String option, Optional<?> before, Optional<?> after) {
    return before.filter(any -> after.isEmpty()).map(value -> option + " " + value);
  }
}

package dev.headway.triggers.schedule;

import dev.headway.core.Times;
import dev.headway.internal.notice.Notice;
import dev.headway.internal.store.TriggerStore;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Schedules;
import dev.headway.internal.trigger.Tick;
import dev.headway.triggers.interval.IntervalCompletion;
import dev.headway.triggers.interval.IntervalState;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;

/**
 * Sends an alert for a tick whose interval is not done by the schedule's deadline, whether or not a
 * run ever started.
 */
public record DeadlineMonitor(
    TriggerStore store,
    Schedules schedules,
    IntervalCompletion completion,
    ScheduleAlerts alerts,
    Clock clock) {
  /** Handles the deadlines that have passed, and returns the time of the next one. */
  public long checkDue() {
    Optional<Tick> next = store.nextDeadline();
    for (;
        next.isPresent() && next.get().deadline() <= clock.millis();
        next = store.nextDeadline()) {
      Tick tick = next.get();
      store.clearDeadline(
          tick,
          schedules
              .find(tick.scheduleId())
              .map(view -> notices(view.schedule(), tick))
              .orElse(List.of()));
    }
    return next.map(Tick::deadline).orElse(Long.MAX_VALUE);
  }

  static Optional<Tick> overdueTick(
      TriggerStore store, IntervalCompletion completion, Schedule schedule, Instant now) {
    if (schedule.deadline() == null) {
      return Optional.empty();
    }
    ZonedDateTime today =
        now.atZone(ZoneId.of(schedule.timing().zone())).with(LocalTime.parse(schedule.deadline()));
    ZonedDateTime last = today.toInstant().isAfter(now) ? today.minusDays(1) : today;
    return store.ticks(schedule.id(), last.toInstant().toEpochMilli(), 1).stream()
        .filter(tick -> !completion.of(schedule).evaluate(tick).isDone())
        .findFirst();
  }

  private List<Notice> notices(Schedule schedule, Tick tick) {
    IntervalState intervalState = completion.of(schedule).evaluate(tick);
    ZoneId zone = ZoneId.of(schedule.timing().zone());
    String headline =
        tick.deadline() == tick.time()
            ? "Ticks were missed, the last at %s.".formatted(Times.format(tick.time(), zone))
            : "Deadline missed: the run for %s had not succeeded by %s."
                .formatted(Times.format(tick.time(), zone), Times.format(tick.deadline(), zone));
    return intervalState.isDone()
        ? List.of()
        : alerts.about(schedule, tick, intervalState, headline, schedule.options().sla());
  }
}

package dev.headway.triggers.schedule;

import dev.headway.core.Settings;
import dev.headway.core.run.Occasion;
import dev.headway.internal.store.TopicCursorStore;
import dev.headway.internal.store.TriggerStore;
import dev.headway.internal.time.Timeline;
import dev.headway.internal.tracker.Deferrals;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Schedules;
import dev.headway.internal.trigger.Tick;
import dev.headway.internal.trigger.Timetable;
import dev.headway.internal.trigger.TopicSubscriptions;
import dev.headway.triggers.condition.JobConditionCheck;
import dev.headway.triggers.condition.TriggerConditionEvaluator;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * Derives the Kafka subscriptions from the schedules and the waiting jobs, and stores what is read
 * for them.
 */
@Component
public final class ScheduleSubscriptions implements TopicSubscriptions {
  /**
   * How many events a subscription keeps besides one for each waiting tick or job. Any tick that
   * could use an older event can also use a newer one, so a busy topic need not fill the store.
   */
  private static final int SPARE_EVENTS = ScheduleEntry.MAX_MISSED_TICKS;

  private final ScheduleManager schedules;
  private final TriggerConditionEvaluator conditions;
  private final TriggerStore ticks;
  private final TopicCursorStore cursors;
  private final Timetable.Reader timetables;
  private final Clock clock;
  private final Deferrals deferrals;
  private volatile int waiters;

  @Activate
  public ScheduleSubscriptions(
      @Reference(target = Settings.TICKS) Settings settings,
      @Reference ScheduleManager schedules,
      @Reference TriggerConditionEvaluator conditions,
      @Reference TriggerStore ticks,
      @Reference TopicCursorStore cursors,
      @Reference Timetable.Reader timetables,
      @Reference Deferrals deferrals) {
    this.deferrals = deferrals;
    this.schedules = schedules;
    this.conditions = conditions;
    this.ticks = ticks;
    this.cursors = cursors;
    this.timetables = timetables;
    this.clock = settings.clock();
  }

  @Override
  public Map<Subscription, Long> current() {
    Map<Subscription, Long> current = new HashMap<>();
    Map<Long, Schedule> readers = new HashMap<>();
    for (Schedules.View view : schedules.list()) {
      Schedule schedule = view.schedule();
      if (schedule.pause() == null && !conditions.kafkaConditions(schedule).isEmpty()) {
        readers.put(schedule.id(), schedule);
        if (view.nextTime() >= 0) {
          long start = timetables.read(schedule.timing()).before(view.nextTime());
          Occasion next =
              new Occasion(
                  Occasion.Source.EVENT,
                  schedule.id(),
                  view.nextTime(),
                  start,
                  view.nextTime(),
                  schedule.timing().zone());
          // A record from before the schedule began may have been meant for the scheduler that ran
          // the flow until then.
          conditions
              .subscriptions(schedule, next)
              .forEach(
                  subscription ->
                      current.merge(
                          subscription,
                          Math.min(clock.millis(), Math.max(start, schedule.since())),
                          Math::min));
        }
      }
    }
    List<Tick> waiting = readers.isEmpty() ? List.of() : ticks.waitingTicks();
    List<Deferrals.PendingCondition> jobs = deferrals.conditions();
    for (Deferrals.PendingCondition job : jobs) {
      JobConditionCheck.subscriptionOf(job, conditions.types())
          .ifPresent(
              subscription ->
                  current.merge(
                      subscription,
                      Math.min(clock.millis(), job.occasion().intervalStart()),
                      Math::min));
    }
    waiters = waiting.size() + jobs.size();
    for (Tick tick : waiting) {
      Schedule schedule = readers.get(tick.scheduleId());
      if (schedule != null) {
        conditions
            .subscriptions(schedule, ScheduleEntry.firing(schedule, tick).occasion())
            .forEach(subscription -> current.merge(subscription, tick.intervalStart(), Math::min));
      }
    }
    return current;
  }

  @Override
  public Cursor open(Subscription subscription, long since) {
    return cursors.open(
        subscription,
        since,
        clock.millis(),
        Timeline.of(clock).before(ScheduleManager.EVENT_RETENTION));
  }

  @Override
  public void advance(Subscription subscription, Cursor cursor, List<Long> eventTimes) {
    long now = clock.millis();
    cursors.advance(
        subscription,
        cursor,
        eventTimes.stream().map(time -> Math.min(time, now)).toList(),
        SPARE_EVENTS + waiters,
        now);
    if (!eventTimes.isEmpty()) {
      schedules.eventArrived(subscription.topic());
    }
  }

  @Override
  public void setProblem(Subscription subscription, Optional<String> problem) {
    if (conditions.kafka().setProblem(subscription, problem)) {
      schedules.eventArrived(subscription.topic());
    }
  }
}

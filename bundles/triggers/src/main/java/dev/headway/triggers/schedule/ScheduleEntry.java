package dev.headway.triggers.schedule;

import dev.headway.core.Times;
import dev.headway.core.run.Occasion;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.trigger.Firing;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Schedules;
import dev.headway.internal.trigger.Tick;
import dev.headway.internal.trigger.Timetable;
import dev.headway.internal.trigger.Timing;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.LongStream;

/** A schedule in memory, with the times of its last handled tick and its next tick. */
final class ScheduleEntry {
  /**
   * How many missed ticks each get their own record, and can get a run. Earlier ones share one
   * record.
   */
  static final int MAX_MISSED_TICKS = 1000;

  /**
   * A tick that is later than this counts as missed even though the server was up, because the
   * server was frozen or its clock jumped.
   */
  private static final long GRACE_MILLIS = 60_000;

  private static final String NOT_YET_EVALUATED = "Waiting for its conditions to be looked at.";

  final Schedule schedule;
  final Timetable timetable;
  final boolean hasConditions;
  private long last;
  private long next;

  /** Ticks up to this time were missed, because the server was down or the schedule was paused. */
  private final long missedUpTo;

  private final String missedReason;

  ScheduleEntry(
      Schedule schedule,
      Timetable timetable,
      boolean hasConditions,
      long missedUpTo,
      String missedReason) {
    this.schedule = schedule;
    this.timetable = timetable;
    this.hasConditions = hasConditions;
    this.missedUpTo = missedUpTo;
    this.missedReason = missedReason;
    moveTo(schedule.since());
  }

  private void moveTo(long time) {
    last = time;
    next = timetable.next(time).orElse(Long.MAX_VALUE);
  }

  long id() {
    return schedule.id();
  }

  long last() {
    return last;
  }

  long next() {
    return next;
  }

  boolean hasFutureTicks() {
    return schedule.pause() == null && next != Long.MAX_VALUE;
  }

  Schedules.View view() {
    Timing timing = schedule.timing();
    return new Schedules.View(
        schedule,
        timetable.next(timing.start() - 1).orElse(timing.start()),
        schedule.pause() != null || next == Long.MAX_VALUE ? -1 : next);
  }

  Schedules.CatchUp catchUp(long now) {
    boolean canMiss = schedule.pause() != null && !Schedule.CREATED_PAUSED.equals(schedule.pause());
    int missed =
        (int)
            LongStream.iterate(
                    next,
                    time -> canMiss && time <= now,
                    time -> timetable.next(time).orElse(Long.MAX_VALUE))
                .limit(MAX_MISSED_TICKS + 1L)
                .count();
    int limit =
        switch (schedule.missed()) {
          case NONE -> 0;
          case LATEST -> 1;
          case ALL -> MAX_MISSED_TICKS;
        };
    return new Schedules.CatchUp(missed, Math.min(missed, limit));
  }

  /**
   * Returns the due ticks, oldest first, and advances past them. Each is either skipped by the
   * policy for missed ticks, or waiting to be fired.
   */
  List<Tick> takeDue(long now, boolean alertsOnMissedTicks) {
    long missedUntil = Math.max(missedUpTo, now - GRACE_MILLIS);
    Deque<Long> missed = new ArrayDeque<>();
    long first = next;
    long dropped = 0;
    long lastDropped = 0;
    for (; next <= Math.min(missedUntil, now); moveTo(next)) {
      missed.add(next);
      if (missed.size() > MAX_MISSED_TICKS) {
        lastDropped = missed.remove();
        dropped++;
      }
    }
    List<Tick> ticks = new ArrayList<>();
    if (dropped > 0) {
      ticks.add(
          tick(lastDropped, true, -1, now)
              .skipped(
                  "It is the last of %d ticks from %s on, which were missed and are too many to list or to run."
                      .formatted(dropped, Times.format(first, zone())),
                  now));
    }
    for (long time : missed) {
      boolean isLatest = time == missed.getLast() && next > now;
      boolean runs =
          schedule.missed() == Schedule.Missed.ALL
              || (schedule.missed() == Schedule.Missed.LATEST && isLatest);
      // An outage raises one alert, for its latest tick. A pause raises none.
      boolean isOutage = !missedReason.equals(ScheduleManager.PAUSED);
      long deadline = isLatest && (runs || isOutage) ? deadlineOf(time) : -1;
      Tick tick =
          tick(
              time,
              true,
              deadline < 0 && isLatest && isOutage && alertsOnMissedTicks ? time : deadline,
              now);
      ticks.add(
          runs
              ? tick
              : tick.skipped(
                  "It was missed: %s. The schedule's policy for missed ticks is %s."
                      .formatted(
                          time <= missedUpTo
                              ? missedReason
                              : "the server was frozen, or its clock jumped",
                          schedule.missed()),
                  now));
    }
    for (; next <= now; moveTo(next)) {
      ticks.add(tick(next, false, deadlineOf(next), now));
    }
    return ticks;
  }

  private Tick tick(long time, boolean isLate, long deadline, long now) {
    return new Tick(
        id(),
        time,
        timetable.before(time),
        isLate,
        Tick.State.WAITING,
        -1,
        NOT_YET_EVALUATED,
        now,
        deadline);
  }

  /**
   * Returns the first time after the tick at which the wall clock shows the deadline, or -1 if the
   * schedule has none.
   */
  private long deadlineOf(long time) {
    String deadline = schedule.deadline();
    if (deadline == null) {
      return -1;
    }
    ZonedDateTime tick = Instant.ofEpochMilli(time).atZone(zone());
    ZonedDateTime sameDay = tick.toLocalDate().atTime(LocalTime.parse(deadline)).atZone(zone());
    return (sameDay.isAfter(tick)
            ? sameDay
            : tick.toLocalDate().plusDays(1).atTime(LocalTime.parse(deadline)).atZone(zone()))
        .toInstant()
        .toEpochMilli();
  }

  private ZoneId zone() {
    return ZoneId.of(schedule.timing().zone());
  }

  static Firing firing(Schedule schedule, Tick tick) {
    Occasion.Source source =
        tick.isLate()
            ? Occasion.Source.CATCH_UP
            : schedule.conditions().isEmpty() ? Occasion.Source.SCHEDULE : Occasion.Source.EVENT;
    // Late data releases several ticks at once, so their runs are queued instead of being skipped
    // as overlapping.
    boolean queues =
        !NOT_YET_EVALUATED.equals(tick.reason())
            && schedule.options().concurrency() == RunOptions.Concurrency.SKIP;
    return new Firing(
        schedule.projectId(),
        schedule.flow(),
        queues
            ? schedule.options().withConcurrency(RunOptions.Concurrency.QUEUE, 0)
            : schedule.options(),
        schedule.user(),
        new Occasion(
            source,
            schedule.id(),
            tick.time(),
            tick.intervalStart(),
            tick.time(),
            schedule.timing().zone()),
        tick);
  }
}

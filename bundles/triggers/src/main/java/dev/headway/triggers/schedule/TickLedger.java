package dev.headway.triggers.schedule;

import static java.util.Objects.requireNonNull;

import dev.headway.core.Times;
import dev.headway.core.run.Occasion;
import dev.headway.internal.notice.Notice;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.RunSummary;
import dev.headway.internal.run.Sla;
import dev.headway.internal.store.TriggerStore;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import dev.headway.internal.trigger.Backfill;
import dev.headway.internal.trigger.Firing;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Tick;
import dev.headway.triggers.interval.Completion;
import dev.headway.triggers.interval.Verdict;
import java.time.Clock;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Stores what comes of ticks, and raises the alert for those that are late. */
final class TickLedger {
  /**
   * The reasons for a skipped tick that somebody has chosen: the policy for missed ticks, a pause,
   * a backfill, the concurrency option and a lock. A stored tick has only its words to tell them
   * by.
   */
  private static final Pattern CHOSEN =
      Pattern.compile(
          "It was missed: |It is the last of |It was abandoned |The schedule was paused|Its interval has run "
              + "|Flow .+ is already running, as run |Flow .+ of project .+ is locked\\.");

  /** Enough for all that one outage records. */
  private static final int TICKS_SEARCHED = 2 * Entry.MOST_MISSED;

  private final TriggerStore store;
  private final JobSubmissionProtocol tracker;
  private final Completion completion;
  private final Alerts alerts;
  private final Clock clock;

  /** By schedule: when it last skipped a tick. It spares the overview a query for each one. */
  private final Map<Long, Long> lastSkips = new ConcurrentHashMap<>();

  TickLedger(
      TriggerStore store,
      JobSubmissionProtocol tracker,
      Completion completion,
      Alerts alerts,
      Clock clock) {
    this.store = store;
    this.tracker = tracker;
    this.completion = completion;
    this.alerts = alerts;
    this.clock = clock;
  }

  /** Stores ticks that wait or are skipped, with one alert for each schedule that has late ones. */
  void record(List<Tick> ticks, LongFunction<Schedule> schedules) {
    if (!ticks.isEmpty()) {
      store.put(ticks, notices(ticks, schedules));
      ticks.stream()
          .filter(tick -> tick.state() == Tick.State.SKIPPED)
          .forEach(tick -> lastSkips.remove(tick.scheduleId()));
    }
  }

  /** The JobTracker stores each tick with its run, or with the reason that it refused one. */
  void fire(List<Firing> firings, LongFunction<Schedule> schedules) {
    List<Optional<String>> refusals = firings.isEmpty() ? List.of() : tracker.fire(firings);
    List<Tick> refused =
        IntStream.range(0, firings.size())
            .boxed()
            .flatMap(
                index ->
                    refusals
                        .get(index)
                        .map(
                            why ->
                                requireNonNull(firings.get(index).tick())
                                    .skipped(why, clock.millis()))
                        .stream())
            .toList();
    refused.forEach(tick -> lastSkips.remove(tick.scheduleId()));
    List<Notice> notices = notices(refused, schedules);
    if (!notices.isEmpty()) {
      store.put(List.of(), notices);
    }
  }

  private List<Notice> notices(List<Tick> ticks, LongFunction<Schedule> schedules) {
    List<Notice> notices = new ArrayList<>();
    ticks.stream()
        .collect(Collectors.groupingBy(Tick::scheduleId))
        .forEach(
            (id, ofOne) -> {
              Schedule schedule = schedules.apply(id);
              List<Tick> late = lateAmong(schedule, ofOne);
              if (!late.isEmpty()) {
                Tick last = late.get(late.size() - 1);
                String time = Times.format(last.time(), ZoneId.of(schedule.timing().zone()));
                notices.addAll(
                    alerts.about(
                        schedule,
                        last,
                        completion.of(schedule).judge(last),
                        late.size() == 1
                            ? "The tick of %s got no run.".formatted(time)
                            : "%d ticks got no run, the last at %s.".formatted(late.size(), time),
                        Sla.NONE));
              }
            });
    return notices;
  }

  List<Tick> lateAmong(Schedule schedule, List<Tick> ticks) {
    List<Tick> unserved =
        ticks.stream()
            .filter(
                tick ->
                    tick.state() == Tick.State.SKIPPED
                        && (schedule.missed() == Schedule.Missed.ALL
                            || !CHOSEN.matcher(String.valueOf(tick.reason())).lookingAt()))
            .toList();
    List<Verdict> verdicts =
        completion
            .of(schedule)
            .judgeAll(
                unserved.stream()
                    .map(tick -> new Backfill.Interval(tick.intervalStart(), tick.time()))
                    .toList());
    return IntStream.range(0, unserved.size())
        .filter(index -> !verdicts.get(index).isTaken())
        .mapToObj(unserved::get)
        .toList();
  }

  /** Newest first. */
  List<Tick> lateSince(Schedule schedule, long since) {
    long lastSkip =
        lastSkips.computeIfAbsent(
            schedule.id(),
            id ->
                store.skippedTicks(id, TICKS_SEARCHED).stream()
                    .mapToLong(Tick::changeTime)
                    .max()
                    .orElse(-1));
    return lastSkip < since
        ? List.of()
        : lateAmong(
            schedule,
            store.skippedTicks(schedule.id(), TICKS_SEARCHED).stream()
                .filter(tick -> tick.changeTime() >= since)
                .toList());
  }

  /** The schedule is the one that gave the run its interval, unless a backfill did. */
  boolean hasRecovered(RunSummary run, Optional<Schedule> schedule) {
    RunOptions options =
        switch (run.occasion().source()) {
          case MANUAL -> schedule.map(Schedule::options).orElse(RunOptions.DEFAULT);
          case BACKFILL ->
              store
                  .backfill(run.occasion().originId())
                  .map(Backfill::options)
                  .orElse(run.options());
          case SCHEDULE, EVENT, CATCH_UP -> schedule.map(Schedule::options).orElse(run.options());
        };
    return completion
        .of(run.projectId(), run.flow(), options)
        .isDoneSince(run.id(), run.occasion());
  }

  /** The tick as skipped, if a backfill has got to its interval first. */
  Optional<Tick> ifBackfilled(Schedule schedule, Tick tick) {
    Verdict verdict = completion.of(schedule).judge(tick);
    return verdict.runs().stream()
        .filter(
            run ->
                verdict.isTaken()
                    && run.occasion().source() == Occasion.Source.BACKFILL
                    && !run.hasFailed())
        .findFirst()
        .map(
            run ->
                tick.skipped(
                    "Its interval has run %d, of a backfill.".formatted(run.id()), clock.millis()));
  }
}

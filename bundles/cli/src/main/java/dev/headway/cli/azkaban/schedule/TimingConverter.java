package dev.headway.cli.azkaban.schedule;

import dev.headway.cli.azkaban.source.AzkabanJson;
import dev.headway.cli.azkaban.source.ExecutionHistory;
import dev.headway.cli.report.ImportReport;
import dev.headway.internal.trigger.Timetable;
import dev.headway.internal.trigger.Timing;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;

/**
 * Converts the timing of one Azkaban schedule, and reports where Headway would fire it at other
 * times.
 *
 * @param title how the report refers to the schedule
 */
record TimingConverter(
    AzkabanJson schedule,
    long first,
    long next,
    ExecutionHistory history,
    NextTimeCheck check,
    ImportReport report,
    String title) {
  private static final int SHORTEST_MONTH = 28;

  /**
   * A timing for Headway.
   *
   * @param lastDue the latest time at which Azkaban should have run the flow, if there is one
   */
  record Result(Timing timing, OptionalLong lastDue) {}

  /**
   * Converts the timing.
   *
   * @param currentZone the zone of an earlier import of the schedule, which a person may have
   *     corrected
   */
  Result convert(Optional<String> currentZone) throws IOException, InterruptedException {
    String zone = check.times().zone().getId();
    if (schedule.has("cronExpression")) {
      check.timetables().checkAgainstQuartz(schedule.text("cronExpression"));
      Timing timing = new Timing(schedule.text("cronExpression"), null, zone, -1, -1);
      check
          .difference(timing, next)
          .ifPresent(text -> report.problem(title + " will run at other times. " + text));
      return new Result(timing, lastTick(timing));
    }
    Optional<AzkabanPeriod> period = AzkabanPeriod.parse(schedule.text("period"));
    if (period.isEmpty()) {
      return new Result(aligned(new Timing(null, null, zone, first, -1)), OptionalLong.empty());
    }
    if (period.get().unit().isTimeBased()) {
      Timing timing = aligned(new Timing(null, period.get().toString(), zone, first, -1));
      return new Result(timing, lastTick(timing));
    }
    return convertCalendarPeriod(period.get(), zoneOf(period.get(), currentZone));
  }

  private Result convertCalendarPeriod(AzkabanPeriod period, ZoneId zone) {
    Timing timing = aligned(new Timing(null, period.toString(), zone.getId(), first, -1));
    int day = Instant.ofEpochMilli(timing.start()).atZone(zone).getDayOfMonth();
    if (period.unit() == ChronoUnit.MONTHS && day > SHORTEST_MONTH) {
      report.note(
          "%s returns to day %d after a shorter month. In Azkaban it stays on the earlier day."
              .formatted(title, day));
    }
    long[] due = period.dueTimes(first, zone).takeWhile(time -> time <= next).toArray();
    // If Azkaban's own arithmetic does not lead to its next time, the earlier times are unknown
    // too.
    boolean isExplained = due.length > 0 && check.times().areShownAlike(due[due.length - 1], next);
    return new Result(
        timing,
        isExplained
            ? LongStream.of(due).filter(time -> time < settledBefore()).max()
            : lastTick(timing));
  }

  private ZoneId zoneOf(AzkabanPeriod period, Optional<String> currentZone)
      throws IOException, InterruptedException {
    ZoneId serverZone = check.times().zone();
    Optional<ZoneId> inferred =
        new PeriodZone(period, first, check.times())
            .infer(next, history, schedule.text("submitUser"));
    if (inferred.isPresent()) {
      if (!inferred.get().equals(serverZone)) {
        report.note(
            "%s gets the zone UTC, because Azkaban's times for it follow UTC and not %s."
                .formatted(title, serverZone));
      }
      return inferred.get();
    }
    ZoneId zone =
        currentZone.filter(PeriodZone.UTC.getId()::equals).map(ZoneId::of).orElse(serverZone);
    report.problem(
        "%s gets the zone %s, which may be wrong. Azkaban does not tell whether it counts in %s or in UTC, and its runs so far fit both. Ask %s, and correct the zone before you resume it."
            .formatted(title, zone, serverZone, schedule.text("submitUser")));
    return zone;
  }

  /** Starts the timing at Azkaban's next time if it would otherwise repeat or skip a run. */
  private Timing aligned(Timing timing) {
    Optional<String> difference = check.difference(timing, next);
    difference.ifPresent(
        text ->
            report.problem(
                "%s has moved away from its start, %s. %s It is copied with Azkaban's next time as its start, so check that this is the time that you want."
                    .formatted(title, check.times().format(first), text)));
    return difference.isEmpty()
        ? timing
        : new Timing(null, timing.period(), timing.zone(), next, -1);
  }

  private OptionalLong lastTick(Timing timing) {
    Timetable timetable = check.timetables().read(timing);
    long last = timetable.before(settledBefore());
    // before() returns a time that is no tick if there is no earlier one.
    return last >= first && timetable.after(last - 1).equals(OptionalLong.of(last))
        ? OptionalLong.of(last)
        : OptionalLong.empty();
  }

  /** Azkaban has had enough time to start the run of any due time before this. */
  private long settledBefore() {
    return check.now() - ExecutionHistory.MAX_LAG_MILLIS;
  }
}

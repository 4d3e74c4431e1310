package dev.headway.cli.azkaban.schedule;

import dev.headway.cli.azkaban.source.AzkabanTimes;
import dev.headway.cli.azkaban.source.ExecutionHistory;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Works out in which zone Azkaban counts a period of days or longer. That is its server's zone or
 * UTC, and its API does not say which. The next time or an earlier run usually shows it.
 */
record PeriodZone(AzkabanPeriod period, long first, AzkabanTimes times) {
  static final ZoneId UTC = ZoneId.of("UTC");

  /**
   * Longer than a year, so that it includes both changes of the clocks and every length of month.
   */
  private static final long HORIZON_MILLIS = Duration.ofDays(400).toMillis();

  /** One due time, as it is in the server's zone and as it is in UTC. */
  private record Alternatives(long local, long utc) {}

  /** Returns the zone, or empty if both are possible and give different times. */
  Optional<ZoneId> infer(long next, ExecutionHistory history, String user)
      throws IOException, InterruptedException {
    if (!reaches(next, UTC)) {
      return Optional.of(times.zone());
    }
    if (!reaches(next, times.zone())) {
      return Optional.of(UTC);
    }
    List<Alternatives> differing = differingUpTo(next + HORIZON_MILLIS);
    if (differing.isEmpty()) {
      return Optional.of(times.zone());
    }
    for (int index = differing.size() - 1; index >= 0; index--) {
      Alternatives due = differing.get(index);
      if (due.local() < next && due.local() > next - HORIZON_MILLIS) {
        boolean ranInUtc = history.hasRunAt(due.utc(), user);
        if (ranInUtc != history.hasRunAt(due.local(), user)) {
          return Optional.of(ranInUtc ? UTC : times.zone());
        }
      }
    }
    return Optional.empty();
  }

  private boolean reaches(long next, ZoneId zone) {
    return period
        .dueTimes(first, zone)
        .takeWhile(time -> time <= next + HORIZON_MILLIS)
        .anyMatch(time -> times.areShownAlike(time, next));
  }

  private List<Alternatives> differingUpTo(long end) {
    long[] local = period.dueTimes(first, times.zone()).takeWhile(time -> time <= end).toArray();
    long[] utc = period.dueTimes(first, UTC).limit(local.length).toArray();
    return IntStream.range(0, local.length)
        .filter(index -> local[index] != utc[index])
        .mapToObj(index -> new Alternatives(local[index], utc[index]))
        .toList();
  }
}

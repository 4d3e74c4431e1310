package dev.headway.jobtracker.state;

import dev.headway.core.Durations;
import dev.headway.core.Settings;
import dev.headway.jobtracker.run.Run;
import java.time.Duration;
import java.util.List;

/** Finds the runs that have gone on for longer than the site allows. */
final class Overruns {
  private static final String SETTING = "azkaban.server.flow.max.running.minutes";
  private static final long SWEEP_MILLIS = 10_000;

  private final LiveRuns runs;
  private final Duration longest;
  private long nextSweep;

  Overruns(Settings settings, LiveRuns runs) {
    this.runs = runs;
    // Azkaban's way to say that there is no limit.
    boolean isOff = settings.text(SETTING).filter("-1"::equals).isPresent();
    this.longest = Duration.ofMinutes(isOff ? 0 : settings.number(SETTING, 14_400));
  }

  List<Run> overdue(long now) {
    if (longest.isZero() || now < nextSweep) {
      return List.of();
    }
    nextSweep = now + SWEEP_MILLIS;
    return runs.all().stream()
        .filter(
            run ->
                run.activeSince() >= 0
                    && run.timeSince(run.activeSince(), now) > longest.toMillis())
        .toList();
  }

  String reason() {
    return "It ran for longer than the %s that %s allows."
        .formatted(Durations.format(longest), SETTING);
  }
}

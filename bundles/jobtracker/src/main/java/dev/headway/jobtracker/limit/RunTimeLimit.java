package dev.headway.jobtracker.limit;

import dev.headway.core.Durations;
import dev.headway.core.Settings;
import dev.headway.internal.settings.RunSettings;
import dev.headway.jobtracker.run.LiveRuns;
import dev.headway.jobtracker.run.Run;
import java.time.Duration;
import java.util.List;

/** Finds the runs that have gone on for longer than the site allows. */
final class RunTimeLimit {

  private static final long SWEEP_MILLIS = 10_000;

  private final LiveRuns runs;
  private final Duration maxDuration;
  private long nextSweep;

  RunTimeLimit(Settings settings, LiveRuns runs) {
    this.runs = runs;
    // In Azkaban, -1 means no limit.
    boolean isOff =
        settings.text(RunSettings.MAX_RUN_MINUTES.key()).filter("-1"::equals).isPresent();
    this.maxDuration = Duration.ofMinutes(isOff ? 0 : RunSettings.MAX_RUN_MINUTES.from(settings));
  }

  List<Run> overdue(long now) {
    if (maxDuration.isZero() || now < nextSweep) {
      return List.of();
    }
    nextSweep = now + SWEEP_MILLIS;
    return runs.all().stream()
        .filter(
            run ->
                run.activeSince() >= 0
                    && run.timeSince(run.activeSince(), now) > maxDuration.toMillis())
        .toList();
  }

  String reason() {
    return "It ran for longer than the %s that %s allows."
        .formatted(Durations.format(maxDuration), RunSettings.MAX_RUN_MINUTES);
  }
}

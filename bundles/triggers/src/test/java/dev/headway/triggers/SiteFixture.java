package dev.headway.triggers;

import dev.headway.core.project.TriggerDefinition;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.trigger.Backfill;
import dev.headway.internal.trigger.Backfills;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.worker.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A site with the project p, whose flows f and g have one job each. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class SiteFixture {
  @TempDir Path home;
  TriggerTestSite site;

  @BeforeEach
  void start() throws IOException {
    site = new TriggerTestSite(home, "2026-03-07T00:00:10Z");
    site.upload(Map.of("f", "config: {failure.emails: ann@example.org}", "g", ""));
  }

  @AfterEach
  void stop() {
    site.close();
  }

  /** Schedules the flow f, in UTC. */
  long schedule(String cron, Schedule.Missed missed, TriggerDefinition.Dependency... conditions) {
    return site.schedule("f", cron, "UTC", missed, RunOptions.DEFAULT, conditions);
  }

  static TriggerDefinition.Dependency condition(String type, Map<String, String> parameters) {
    return new TriggerDefinition.Dependency("data", type, parameters);
  }

  Schedule stored(long id) {
    return site.schedules.find(id).orElseThrow().schedule();
  }

  /** Plans a backfill of the flow f, oldest first and one run at a time. */
  Backfill plan(String from, String to, Backfills.Choice choice, boolean ignoresConditions) {
    return site.backfills.plan(
        site.project(),
        "f",
        new Backfills.Request(
            from, to, Optional.empty(), choice, false, 1, Map.of(), ignoresConditions),
        "ann");
  }

  /** Starts a run by hand. */
  long submit(String flow, String date, String... disabled) {
    return site.tracker
        .submit(
            site.project(),
            flow,
            RunOptions.DEFAULT
                .withConcurrency(RunOptions.Concurrency.IGNORE, 0)
                .withDisabled(List.of(disabled)),
            "ann",
            site.schedules.occasionOf(1, flow, Optional.of(date)))
        .runId();
  }

  /** Ends every job. Those named fail, and the others succeed with the output go=yes. */
  void finishFailing(String... jobs) {
    site.finishAll(
        job ->
            List.of(jobs).contains(job)
                ? Outcome.failed(1, "It failed.")
                : Outcome.succeeded(0, Map.of("go", "yes")));
  }
}

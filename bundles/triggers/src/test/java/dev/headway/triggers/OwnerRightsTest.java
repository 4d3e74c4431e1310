package dev.headway.triggers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.user.Right;
import dev.headway.internal.project.ProjectRules;
import dev.headway.internal.run.RunQuery;
import dev.headway.internal.run.RunSummary;
import dev.headway.internal.store.AuditLog;
import dev.headway.internal.trigger.Backfill;
import dev.headway.internal.trigger.Backfills;
import dev.headway.internal.trigger.Schedule;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Tests schedules and backfills whose user has been removed or has lost the right. */
class OwnerRightsTest extends SiteFixture {
  private static final String HOURLY = "0 0 * ? * *";
  private static final String TRIGGER =
      "trigger: {schedule: {type: cron, value: '" + HOURLY + "'}}";

  private List<String> usersOfRuns() {
    return site
        .tracker
        .runs(new RunQuery(null, null, Set.of(), null, Long.MAX_VALUE), 0, 100)
        .stream()
        .map(RunSummary::submitUser)
        .toList();
  }

  private void grant(ProjectRules.Grantee kind, String name, Right... rights) {
    site.catalog.changeRules(site.project(), rules -> rules.withGrant(kind, name, Set.of(rights)));
  }

  private void grant(String user, Right... rights) {
    grant(ProjectRules.Grantee.USER, user, rights);
  }

  @Test
  void aDeletedUsersScheduleIsPausedWithOneAlertAndItsNewOwnerRunsTheMissedTick()
      throws IOException {
    long id = schedule(HOURLY, Schedule.Missed.LATEST);
    site.users.byName.remove("ann");
    site.restartAfter("1h", "UTC");
    site.advanceTime("2h");
    site.schedules.pauseOwnerless();

    assertThat(usersOfRuns()).isEmpty();
    assertThat(stored(id).pause()).contains("ann, no longer exists");
    assertThat(site.notices())
        .singleElement()
        .asString()
        .contains("ann@example.org", "The schedule 'default' is paused");
    assertThat(site.audit.list(OptionalLong.of(1), 99, 0, 9))
        .map(AuditLog.Entry::message)
        .containsExactly(
            "The schedule 'default' of flow f is paused, because its user, ann, no longer exists.");
    assertThatThrownBy(() -> site.schedules.change(id, old -> old.withPause(null)))
        .hasMessageContaining("--hand-over-to");

    site.users.put("ann");
    site.advanceTime("1h");
    assertThat(usersOfRuns()).as("a later user of the name inherits nothing").isEmpty();

    grant("bob", Right.SCHEDULE);
    site.schedules.handOver(id, "bob");
    assertThat(usersOfRuns()).containsExactly("bob");
  }

  @Test
  void aRightThatCameFromAGroupGoesWithIt() {
    long id = schedule(HOURLY, Schedule.Missed.NONE);
    grant(ProjectRules.Grantee.GROUP, "ops", Right.SCHEDULE);
    site.users.put("ann", "ops");
    grant("ann", Right.READ);
    site.schedules.pauseOwnerless();
    assertThat(stored(id).pause()).isNull();

    site.users.put("ann");
    site.schedules.pauseOwnerless();
    assertThat(stored(id).pause()).contains("no longer has the right SCHEDULE");
  }

  @Test
  void anUnreachableDirectoryPausesNothing() {
    long id = schedule(HOURLY, Schedule.Missed.NONE);
    site.users.byName.clear();
    site.users.isDown = true;
    site.schedules.pauseOwnerless();
    site.advanceTime("1h");

    assertThat(stored(id).pause()).isNull();
    assertThat(usersOfRuns()).containsExactly("ann");
  }

  @Test
  void aTickThatWaitedIsNotReleasedForAUserWhoHasGoneMeanwhile() {
    long id = schedule(HOURLY, Schedule.Missed.NONE, condition("event", Map.of("name", "ready")));
    site.advanceTime("1h");
    site.users.byName.remove("ann");
    site.schedules.post(1, "ready", "");
    site.step();

    assertThat(usersOfRuns()).isEmpty();
    assertThat(stored(id).isOwnerless()).isTrue();
  }

  @Test
  void aTriggerNeedsOnlyTheRightToUploadAndTheNextUploadTakesItOver() throws IOException {
    site.upload(Map.of("f", TRIGGER));
    long id = site.schedules.list().get(0).schedule().id();
    grant("ann", Right.WRITE);
    site.schedules.pauseOwnerless();
    assertThat(stored(id).pause()).isNull();

    grant("ann");
    site.schedules.pauseOwnerless();
    assertThat(stored(id).pause()).contains("WRITE");

    grant("ann", Right.WRITE);
    site.upload(Map.of("f", TRIGGER));
    assertThat(stored(id).pause()).isNull();
  }

  @Test
  void handingOverResumesNeitherWhatAUserPausedNorWhatHasNoFlow() throws IOException {
    long byHand = schedule(HOURLY, Schedule.Missed.NONE);
    site.schedules.change(byHand, old -> old.withPause("Paused by ann."));
    long flowless =
        site.schedule("g", HOURLY, "UTC", Schedule.Missed.NONE, stored(byHand).options());
    site.users.byName.remove("ann");
    site.schedules.pauseOwnerless();
    site.upload(Map.of("f", ""));
    grant("bob", Right.SCHEDULE);
    List.of(byHand, flowless).forEach(id -> site.schedules.handOver(id, "bob"));

    assertThat(stored(byHand).pause()).isEqualTo("Paused by ann.");
    assertThat(stored(flowless).pause()).startsWith("It stayed paused");
    assertThat(List.of(stored(byHand).user(), stored(flowless).user())).containsOnly("bob");
  }

  @Test
  void aBackfillStartsNoMoreRunsUntilItIsHandedOver() throws IOException {
    long id =
        site.backfills
            .start(plan("2026-03-01", "2026-03-03", Backfills.Choice.ALL, false))
            .backfill()
            .id();
    site.step();
    grant("ann", Right.SCHEDULE);
    finishFailing();
    site.restartAfter("1s", "UTC");

    assertThat(usersOfRuns()).containsExactly("ann");
    assertThat(site.backfills.progress(id).reason()).contains("no longer has the right EXECUTE");
    assertThat(site.notices()).singleElement().asString().contains("Backfill 1 is paused");
    assertThatThrownBy(() -> site.backfills.change(id, Backfill.State.RUNNING, "bob"))
        .hasMessageContaining("cannot be resumed");

    grant("bob", Right.EXECUTE);
    site.backfills.handOver(id, "bob");
    finishFailing();
    assertThat(usersOfRuns()).containsExactly("bob", "bob", "ann");
  }
}

package dev.headway.jobtracker.deferral;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.jobtype.Deferral;
import dev.headway.core.run.Status;
import dev.headway.internal.cluster.RestoreHold;
import dev.headway.internal.run.JobControl;
import dev.headway.internal.tracker.Deferrals;
import dev.headway.internal.worker.AttemptId;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DeferralCoordinatorTest {
  private static final Deferral TEN_SECONDS = new Deferral.Delay(10_000);
  private static final Deferral FILE = new Deferral.ConditionMet("file", Map.of("path", "/in"));
  private static final Deferral APPROVAL =
      new Deferral.Approval("Publish?", List.of("ann"), List.of());

  private final TestCluster cluster = TestCluster.withoutWorkers();
  private final FakeWorker worker = cluster.connect(new FakeWorker("w1", 1));

  static Stream<Deferral> kinds() {
    return Stream.of(
        new Deferral.Delay(60_000),
        new Deferral.Until(Long.MAX_VALUE / 1000_000),
        FILE,
        APPROVAL,
        new Deferral.FlowCall("", "other", Map.of(), false));
  }

  private void start(Deferral deferral, int timeoutSeconds) {
    cluster.submit(flow("f", job("a"), job("b", "a")));
    cluster.defer("a", deferral, Duration.ofSeconds(timeoutSeconds));
  }

  private void report(Deferrals.ConditionState.Kind kind, String text) {
    cluster.withDeferrals(
        jobs ->
            jobs.report(
                jobs.conditions().get(0).attempt(), new Deferrals.ConditionState(kind, text)));
  }

  private void decide(boolean isApproved, String comment) {
    cluster.withDeferrals(
        jobs ->
            jobs.approvals()
                .decide(
                    jobs.approvals().pending().get(0).attempt(),
                    new Deferrals.Verdict(isApproved, "ann", comment)));
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void aWaitHoldsNoSlot(Deferral deferral) {
    start(deferral, 0);
    assertThat(cluster.node("a").status()).isEqualTo(Status.RUNNING);
    assertThat(cluster.node("a").reason()).startsWith("Waiting ");

    cluster.submit(flow("g", job("other")));
    assertThat(cluster.running()).containsExactly("other");
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void aKillEndsAWaitWithoutAWorker(Deferral deferral) {
    start(deferral, 0);
    cluster.restartTracker();
    cluster.cancel();

    assertThat(cluster.statuses()).isEqualTo("KILLED: a KILLED, b CANCELLED");
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void aTimeoutCountsAcrossARestart(Deferral deferral) {
    start(deferral, 5);
    cluster.advanceTime(Duration.ofSeconds(4));
    cluster.restartAndReconnect();
    assertThat(cluster.node("a").status()).isEqualTo(Status.RUNNING);

    cluster.advanceTime(Duration.ofSeconds(1));
    assertThat(cluster.statuses()).isEqualTo("FAILED: a FAILED, b CANCELLED");
    assertThat(cluster.node("a").reason())
        .startsWith("It ran past its timeout of 5s while it waited ");
  }

  @Test
  void aDelayEndsOnTimeAcrossARestart() {
    start(TEN_SECONDS, 0);
    assertThat(cluster.node("a").reason())
        .startsWith("Waiting until 2024-03-05")
        .contains("07:08:19");
    cluster.advanceTime(Duration.ofSeconds(9));
    cluster.restartAndReconnect();
    assertThat(cluster.running()).isEmpty();

    cluster.advanceTime(Duration.ofSeconds(1));
    assertThat(cluster.running()).containsExactly("b");
  }

  @Test
  void aDelayThatEndedBeforeItsTimeoutSucceedsHoweverLateTheServerLooks() {
    start(TEN_SECONDS, 20);
    cluster.jumpClock(Duration.ofHours(1));

    assertThat(cluster.node("a").status()).isEqualTo(Status.SUCCEEDED);
  }

  @Test
  void aTimeThatHasPassedEndsTheWaitAtOnce() {
    start(new Deferral.Until(0), 0);

    assertThat(cluster.running()).containsExactly("b");
  }

  @Test
  void aWaitOutlivesItsWorker() {
    start(APPROVAL, 0);
    cluster.silence(worker);
    cluster.advanceTime(Duration.ofMinutes(30));
    decide(true, "");

    assertThat(cluster.node("a").status()).isEqualTo(Status.SUCCEEDED);
  }

  @Test
  void aJobThatIsKilledWhileItsWorkerDefersItIsKilled() {
    cluster.submit(flow("f", job("a")));
    cluster.cancel();
    cluster.defer("a", APPROVAL, Duration.ZERO);

    assertThat(cluster.statuses()).isEqualTo("KILLED: a KILLED");
    assertThat(cluster.deferrals().approvals().pending()).isEmpty();
  }

  @Test
  void aConditionSaysWhatIsMissingUntilItIsMet() {
    start(FILE, 0);
    report(Deferrals.ConditionState.Kind.MISSING, "the file /in");
    assertThat(cluster.node("a").reason()).isEqualTo("Waiting for the file /in.");

    report(Deferrals.ConditionState.Kind.MET, "");
    assertThat(cluster.running()).containsExactly("b");
    assertThat(cluster.deferrals().conditions()).isEmpty();
  }

  @Test
  void aConditionThatCanNeverBeMetFailsTheJob() {
    start(FILE, 0);
    report(Deferrals.ConditionState.Kind.INVALID, "There is no such type");

    assertThat(cluster.statuses()).isEqualTo("FAILED: a FAILED, b CANCELLED");
    assertThat(cluster.node("a").reason()).isEqualTo("There is no such type.");
  }

  @Test
  void anApprovalRecordsWhoAndWhy() {
    cluster.submit(flow("f", job("a"), job("b", "a").with("who", "${approved_by}")));
    cluster.defer("a", APPROVAL, Duration.ZERO);
    assertThat(cluster.node("a").reason())
        .isEqualTo("Waiting for approval by ann or someone with EXECUTE: Publish?");
    decide(true, "Looks\nright");
    cluster.restartAndReconnect();

    assertThat(cluster.node("a").reason()).isEqualTo("Approved by ann: Looks right.");
    assertThat(cluster.properties("b")).containsEntry("approved_by", "ann");
  }

  @Test
  void aTimeoutIsRetriedAndARejectionIsNot() {
    cluster.submit(flow("f", job("a").with("retries", "5")));
    cluster.defer("a", APPROVAL, Duration.ofSeconds(1));
    AttemptId first = cluster.deferrals().approvals().pending().get(0).attempt();
    cluster.advanceTime(Duration.ofSeconds(1));
    cluster.defer("a", APPROVAL, Duration.ZERO);
    assertThatThrownBy(
            () ->
                cluster
                    .deferrals()
                    .approvals()
                    .decide(first, new Deferrals.Verdict(true, "ann", "")))
        .hasMessage("The job no longer waits for approval.");

    decide(false, "No");
    assertThat(cluster.statuses()).isEqualTo("FAILED: a FAILED");
    assertThat(cluster.node("a").reason()).isEqualTo("Rejected by ann: No.");
  }

  @Test
  void approversAreToldOnceAcrossARestart() {
    start(APPROVAL, 0);
    cluster.restartAndReconnect();
    cluster.withDeferrals(
        jobs ->
            jobs.approvals()
                .announce(
                    jobs.unprepared().get(0).attempt(),
                    new Approvals.Recipients(List.of(), List.of())));
    cluster.restartAndReconnect();

    assertThat(cluster.deferrals().unprepared()).isEmpty();
  }

  @Test
  void aWaitCanBeMarkedAsSucceededAndAnApprovalCannot() {
    start(FILE, 0);
    cluster.control("a", JobControl.SUCCEED);
    assertThat(cluster.node("a").reason()).isEqualTo("Marked as succeeded by bob.");

    cluster.defer("b", APPROVAL, Duration.ZERO);
    assertThat(cluster.outcomeOf(() -> cluster.control("b", JobControl.SUCCEED)))
        .isEqualTo("b waits for approval. Approve it instead.");
  }

  @Test
  void noWaitEndsByItselfDuringTheHoldAfterARestore() {
    start(TEN_SECONDS, 0);
    cluster.site.store.markRestored();
    cluster.restartAndReconnect();
    cluster.advanceTime(Duration.ofSeconds(20));
    assertThat(cluster.node("a").reason()).isEqualTo(RestoreHold.REASON);

    cluster.endHold();
    assertThat(cluster.running()).containsExactly("b");
  }
}

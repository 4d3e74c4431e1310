package dev.headway.jobtracker.notice;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.notice.RunReport;
import dev.headway.core.run.Status;
import dev.headway.internal.log.LogKey;
import dev.headway.internal.notice.Notice;
import dev.headway.internal.project.Secret;
import dev.headway.internal.run.MailOptions;
import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.fake.NodeSpec;
import dev.headway.jobtracker.fake.TestCluster;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RunNoticesTest {
  private final TestCluster cluster = TestCluster.withSlots(2);

  private static NodeSpec calling(NodeSpec job, String... events) {
    NodeSpec calling = job;
    for (String event : events) {
      calling =
          calling.with(
              "job.notification." + event + ".1.url",
              "http://h/" + event + "/?{status}/${azkaban.job.attempt}");
    }
    return calling;
  }

  private List<String> notices() {
    return cluster.site.store.notices().stream()
        .map(
            notice ->
                notice instanceof Notice.RunUpdate news
                    ? news.channel() + " " + news.destination() + " " + news.run().status()
                    : ((Notice.Callback) notice).url())
        .toList();
  }

  @Test
  void callbacksFireForEachAttempt() {
    cluster.submit(
        flow(
            "f",
            calling(job("a"), "started", "success", "failure", "completed")
                .with("retries", "1")
                .with("job.end.notification.url", "http://h/$jobId/$jobStatus")));
    cluster.fail("a");
    cluster.succeed("a");
    assertThat(notices())
        .containsExactly(
            "http://h/started/running/0",
            "http://h/failure/failed/0",
            "http://h/completed/failed/0",
            "http://h/started/running/1",
            "http://h/success/succeeded/1",
            "http://h/completed/succeeded/1",
            "http://h/1%3Aa/SUCCEEDED");
  }

  @Test
  void aKillIsAFailureAndAJobThatNeverStartedSendsNoCallback() {
    cluster.submit(
        flow("f", calling(job("a"), "failure"), calling(job("b", "a"), "failure", "completed")));
    cluster.cancel();
    cluster.confirmKills();
    assertThat(notices()).containsExactly("http://h/failure/killed/0");
  }

  @Test
  void tokensAreEncodedInTheUrlAloneAndNumbersStopAtAGap() {
    cluster.site.secrets.put(1, new Secret("key", "ann", 0), "${not.a.name}");
    String callback = "job.notification.started.";
    cluster.submit(
        flow(
            "f",
            job("a &?{flow}")
                .with(callback + "1.url", "http://h/?{job}?p=?{project}&x=?{other}")
                .with(callback + "1.method", "post")
                .with(callback + "1.body", "?{job} of ?{executionId} on ?{server}")
                .with(callback + "1.headers", "A: ${secret.key}\r\nB:x:y")
                .with(callback + "3.url", "http://h/after-the-gap")));
    assertThat(cluster.site.store.notices())
        .containsExactly(
            new Notice.Callback(
                1,
                "POST",
                "http://h/a%20%26%3F%7Bflow%7D?p=sales&x=?{other}",
                Map.of("A", "${not.a.name}", "B", "x:y"),
                "a &?{flow} of 1 on 127.0.0.1:8081"));
  }

  @Test
  void aCallbackThatCannotBeMadeIsOnlyAWarning() {
    cluster.submit(flow("f", job("a").with("job.notification.started.1.url", "${absent}")));
    cluster.succeed("a");
    assertThat(cluster.run().status()).isEqualTo(Status.SUCCEEDED);
    assertThat(cluster.site.store.text(LogKey.ofRun(1)))
        .contains("WARN - A notice was not sent.", "absent");
  }

  @Test
  void failureMailGoesOutAtTheFirstFailureAndAtTheEnd() {
    cluster.submit(
        flow("f", job("a"), job("b"))
            .with("failure.emails", "Ann@x.org")
            .with("notify.emails", "all@x.org")
            .with("headway.notify.webhook", "http://h/${azkaban.flow.execid}"));
    cluster.fail("a");
    cluster.succeed("b");
    assertThat(notices())
        .containsExactly(
            "mail ann@x.org,all@x.org FAILED_FINISHING",
            "mail ann@x.org,all@x.org FAILED",
            "webhook http://h/1 FAILED");
    assertThat(((Notice.RunUpdate) cluster.site.store.notices().get(1)).run().failures())
        .containsExactly(new RunReport.Failure("a", 0, Status.FAILED, "It exited with code 1."));
  }

  @Test
  void aRunThatFailsAndEndsAtOnceIsReportedOnceAndARequestsRecipientsReplaceTheFlows() {
    cluster.submit(
        flow("f", job("a")).with("failure.emails", "ann@x.org"),
        RunOptions.DEFAULT.withMail(new MailOptions(null, List.of("bob@x.org"), true, false)));
    cluster.fail("a");
    assertThat(notices()).containsExactly("mail bob@x.org FAILED");
  }

  @Test
  void aChannelCanBeKeptToFailures() {
    cluster.submit(
        flow("f", job("a"))
            .with("success.emails", "ann@x.org")
            .with("headway.notify.webhook", "http://h/")
            .with("headway.notify.only.failures", "true"));
    cluster.succeed("a");
    assertThat(notices()).containsExactly("mail ann@x.org SUCCEEDED");
  }
}

package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.server.Await;
import dev.headway.testing.server.Rest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApprovalsIT extends JobTypeFixture {
  private final MailRelay relay = new MailRelay(Optional.empty());

  @Override
  String[] settings() {
    return relay.settings();
  }

  @BeforeAll
  void addUsers() throws Exception {
    for (String user : List.of("ann", "reader", "runner", "stranger")) {
      admin.put(
          "/users/" + user,
          "{'password': 'long enough', 'email': '%s@example.org'}".formatted(user));
    }
    admin.put("/users/member", "{'password': 'long enough', 'groups': ['finance']}");
  }

  @AfterAll
  void stopRelay() {
    relay.close();
  }

  private String waiting(String... properties) throws Exception {
    String project = admin.newProject(job("approval", properties));
    admin.put("/projects/" + project + "/users/reader", "{'rights': ['READ']}");
    admin.put("/projects/" + project + "/users/runner", "{'rights': ['READ', 'EXECUTE']}");
    String run = admin.submit(project, "a", "{}");
    admin.awaitReason(run, "a", "Waiting for approval");
    return run;
  }

  @Test
  void anApproverIsToldSeesOnlyTheQuestionAndDecidesOnce() throws Exception {
    String run =
        waiting(
            "message=Publish ${azkaban.flow.flowid}?",
            "approvers=ann, anne",
            "emails=lead@example.org");
    Await.await()
        .untilAsserted(
            () ->
                assertThat(relay.mails)
                    .anySatisfy(
                        to ->
                            assertThat(to)
                                .containsExactlyInAnyOrder("ann@example.org", "lead@example.org")));
    Rest ann = admin.withNewToken("ann");
    assertThat(admin.log(run, "a")).contains("The approver 'anne' is not a user");
    assertThat(ann.get("/overview").json().get("approvals").toString()).contains("Publish a?");
    assertThat(cliOf("ann").says(0, "approvals")).contains("Publish a?");
    assertThat(ann.send("GET", run, "").status()).isEqualTo(403);

    assertThat(cliOf("ann").run("approve", idOf(run), "b").errors()).contains("These do: a.");
    cliOf("ann").says(0, "approve", idOf(run), "a", "-m", "The totals match");
    assertThat(admin.job(admin.ends(run, "SUCCEEDED"), "a").text("reason"))
        .isEqualTo("Approved by ann: The totals match.");
    assertThat(admin.get("/audit").each("message"))
        .contains("Approved job a of run " + idOf(run) + ": The totals match");
    assertThat(cli().run("reject", idOf(run), "a").errors())
        .contains("it is SUCCEEDED. Approved by ann");
  }

  @ParameterizedTest
  @CsvSource({"runner, true", "member, true", "reader, false", "stranger, false", "ann, false"})
  void onlyAnApproverOrSomeoneWithExecuteDecides(String user, boolean mayDecide) throws Exception {
    String run = waiting("approvers=group:finance");
    Rest caller = admin.withNewToken(user);

    assertThat(caller.get("/approvals").each("run").contains(idOf(run)))
        .isEqualTo(mayDecide || user.equals("reader"));
    assertThat(caller.send("POST", run + "/jobs/a/reject", "{}").status())
        .isEqualTo(mayDecide ? 204 : 403);
    admin.awaitReason(run, "a", mayDecide ? "Rejected by " + user : "Waiting for approval");
  }

  @Test
  void anApprovalThatTimesOutOrIsKilledLeavesTheList() throws Exception {
    String late = start(job("approval", "timeout=200ms"), "a");
    String killed = waiting();
    admin.post(killed + "/kill", "");

    assertThat(failure(late)).contains("timeout of 200ms while it waited for approval");
    admin.ends(killed, "KILLED");
    assertThat(admin.get("/approvals").each("run")).doesNotContain(idOf(late), idOf(killed));
  }

  @Test
  void aMisspeltKeyIsRefused() throws Exception {
    assertThat(refusal(job("approval", "aprovers=ann"))).contains("aprovers", "approvers");
    assertThat(refusal(job("approval", "emails=ann"))).contains("not a mail address");
  }

  @ParameterizedTest
  @CsvSource({
    "'maybe\ny fine\n', 0, ': fine.'",
    "'No\n', 1, Rejected by",
    "'', 1, standard input has no answer"
  })
  void aLocalRunAsks(String typed, int exitCode, String reason) throws Exception {
    Path project =
        job("approval", "message=Go on?").writeTo(Files.createTempDirectory(folder, "p"));
    InProcessCli.Result result = new InProcessCli(folder).typing(typed, "run", project);

    assertThat(result.text()).contains("Go on?", "Approve a?", reason);
    assertThat(result.exitCode()).isEqualTo(exitCode);
  }
}

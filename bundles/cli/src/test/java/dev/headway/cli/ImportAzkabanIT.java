package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.headway.cli.FakeAzkaban.FakeSchedule;
import dev.headway.cli.FakeAzkaban.Release;
import dev.headway.testing.SelfSignedCertificate;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.InProcessServer;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import dev.headway.testing.server.SharedInProcessServer;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Imports projects, grants, overrides, locks and triggers. */
@ExtendWith(SharedInProcessServer.class)
class ImportAzkabanIT {
  private static final ZonedDateTime FUTURE =
      ZonedDateTime.parse("2090-01-01T04:00+09:00[Asia/Tokyo]");
  private static final ProjectFiles EMBEDDING =
      ProjectFiles.of("daily.job", "type=flow\nflow.name=load\ntarget=old")
          .file("load.job", "type=command\ncommand=echo target=${target}");

  @TempDir Path folder;
  private Rest admin;
  private InProcessCli cli;

  @BeforeEach
  void connect(InProcessServer server) throws Exception {
    admin = server.rest();
    cli = new InProcessCli(folder, server.clientVariables());
  }

  private static FakeSchedule yearly(FakeAzkaban azkaban, String flow) {
    FakeSchedule schedule = azkaban.schedule(flow, ZonedDateTime.now(FUTURE.getZone()), FUTURE);
    schedule.cron = "0 0 4 1 1 ? 2090";
    return schedule;
  }

  @ParameterizedTest
  @EnumSource
  void aProjectArrivesWithItsGrantsOverridesAndSchedule(Release release, Client client)
      throws Exception {
    try (FakeAzkaban azkaban = new FakeAzkaban(release, "Asia/Tokyo")) {
      String owner = "owner" + release;
      admin.newUser(owner);
      azkaban.upload(EMBEDDING, "daily", "load");
      azkaban.users.put(owner, List.of("ADMIN"));
      azkaban.groups.put("etl", List.of("READ", "EXECUTE"));
      azkaban.proxyUsers.add("hive");
      azkaban.overrides.put(
          "daily/daily", Map.of("type", "flow", "flow.name", "load", "target", "new"));
      yearly(azkaban, "daily").user = owner;

      InProcessCli.Result dryRun = azkaban.importInto(cli, "--dry-run");
      assertThat(admin.get("/projects").each("name")).doesNotContain(azkaban.project);
      InProcessCli.Result result = azkaban.importInto(cli);

      assertThat(result.exitCode()).as("%s", result).isZero();
      assertThat(
              dryRun
                  .out()
                  .replace("Would copy", "Copied")
                  .replace("A dry run: nothing has changed. ", ""))
          .isEqualTo(result.out());
      String path = "/projects/" + azkaban.project;
      JsonObject project = admin.get(path).json();
      assertThat(project.get("users"))
          .isEqualTo(JsonParser.parseString("{'%s': ['ADMIN']}".formatted(owner)));
      assertThat(project.get("groups"))
          .isEqualTo(JsonParser.parseString("{'etl': ['READ', 'EXECUTE']}"));
      assertThat(project.get("proxyUsers")).isEqualTo(JsonParser.parseString("['hive']"));
      Rest.Reply schedule = admin.get(path + "/flows/daily/schedules/default");
      assertThat(schedule.text("user")).isEqualTo(owner);
      assertThat(schedule.text("pause")).isEqualTo("It was created paused.");
      assertThat(schedule.body()).contains("Asia/Tokyo");
      assertThat(client.start(azkaban.project, "daily").ends("SUCCEEDED").output("daily:load"))
          .contains("target=new");
    }
  }

  @Test
  void anOverrideOfAnEmbeddedFlowInAFlowFileTakesEffect(Client client) throws Exception {
    try (FakeAzkaban azkaban = new FakeAzkaban(Release.V4, "UTC")) {
      azkaban.upload(
          ProjectFiles.flow(
              "f",
              "nodes: [{name: inner, type: flow, config: {target: old}, nodes: [{name: a, type: command, config: {command: 'echo ${target} ${day}', day: x}}]}]"),
          "f");
      azkaban.overrides.put("f/inner", Map.of("target", "new"));
      azkaban.overrides.put(
          "f:inner/a", Map.of("command", "echo ${target} ${day}", "day", "monday"));

      assertThat(azkaban.importInto(cli).exitCode()).isZero();

      assertThat(client.start(azkaban.project, "f").ends("SUCCEEDED").output("inner:a"))
          .contains("new monday");
    }
  }

  @Test
  void oneFailureEndsNothingElse() throws Exception {
    try (FakeAzkaban azkaban = new FakeAzkaban(Release.V4, "Asia/Tokyo")) {
      azkaban.upload(
          ProjectFiles.of("a.job", "type=noop")
              .file("b.job", "type=noop")
              .file("c.job", "type=custom"),
          "a",
          "b",
          "c",
          "lost");
      azkaban.users.put("nobody", List.of("READ"));
      azkaban.groups.put("etl", List.of("READ", "METRICS"));
      azkaban.overrides.put("b/b", Map.of("type", "noop", "day", "1"));
      yearly(azkaban, "a").options = "{'disabledJobs': 7}";
      yearly(azkaban, "b").user = "nobody";
      yearly(azkaban, "c");
      azkaban.broken.addAll(List.of("getProxyUsers", "jobName=a", "scheduleId=2"));

      InProcessCli.Result result = azkaban.importInto(cli);

      assertThat(result.exitCode()).isEqualTo(1);
      assertThat(result.out().lines().filter(line -> line.contains("PROBLEM")))
          .satisfiesExactly(
              line ->
                  assertThat(line)
                      .contains("the grant of user nobody. There is no user named 'nobody'."),
              line ->
                  assertThat(line)
                      .contains("the proxy users", "answered getProxyUsers with status 500"),
              line -> assertThat(line).contains("c.job:1: warning: 'type' is 'custom'"),
              line -> assertThat(line).contains("the override of a in a"),
              line ->
                  assertThat(line)
                      .contains("the schedule of a", "'disabledJobs' of an unknown form"),
              line ->
                  assertThat(line)
                      .contains(
                          "The schedule of b runs as nobody in Azkaban, but will run as admin"),
              line -> assertThat(line).contains("the SLA of c"),
              line -> assertThat(line).contains("Azkaban has a flow lost"));
      assertThat(result.out())
          .contains(
              "Copied the override of b in b.",
              "NOTE: METRICS is left out",
              "There are 8 problems");
      assertThat(admin.get("/schedules?project=" + azkaban.project).each("flow"))
          .containsExactly("b", "c");
    }
  }

  @Test
  void locksAndTriggersAreCopiedAndReported() throws Exception {
    try (FakeAzkaban azkaban = new FakeAzkaban(Release.V4, "Asia/Tokyo")) {
      admin.newUser("uploader");
      String triggered =
          "trigger: {schedule: {type: cron, value: '0 0 4 1 1 ? 2090'}}\nnodes: [{name: a, type: noop}]";
      azkaban.upload(
          ProjectFiles.flow("locked", "nodes: [{name: a, type: noop}]")
              .file("live.flow", triggered)
              .file("shifted.flow", triggered)
              .file("unused.flow", triggered),
          "live",
          "locked",
          "shifted",
          "unused");
      azkaban.users.put("uploader", List.of("WRITE"));
      azkaban.locks.add("locked");
      yearly(azkaban, "locked");
      azkaban.trigger("live", "uploader", FUTURE);
      azkaban.trigger("shifted", "admin", FUTURE.plusHours(9));

      assertThat(azkaban.importInto(cli).out())
          .contains(
              "NOTE: The trigger of live arrives paused. Azkaban does not tell whether it is active there.",
              "NOTE: The trigger of unused arrives paused. Azkaban has no next time for it",
              "PROBLEM: The trigger of shifted will run at other times. Its next time is 2090-01-01 13:00:00 in Azkaban, but 2090-01-01 04:00:00",
              "NOTE: Azkaban does not tell the message of the lock of locked.",
              "There is 1 problem");

      String flows = "/projects/" + azkaban.project + "/flows";
      assertThat(admin.get("/schedules?project=" + azkaban.project).each("pause")).hasSize(4);
      assertThat(admin.get(flows + "/live/schedules/trigger").text("user")).isEqualTo("uploader");
      admin.put(flows + "/locked/lock", "{'message': 'Ask Ann.'}");
      assertThat(azkaban.importInto(cli).out()).contains("There is 1 problem");
      assertThat(admin.get(flows + "/locked").text("lock")).isEqualTo("Ask Ann.");
    }
  }

  @Test
  void aRepeatLeavesWhatWasResumed() throws Exception {
    try (FakeAzkaban azkaban = new FakeAzkaban(Release.V4, "Asia/Tokyo")) {
      azkaban.upload(EMBEDDING, "daily", "load");
      FakeSchedule schedule = yearly(azkaban, "daily");
      azkaban.importInto(cli);
      String path = "/projects/" + azkaban.project + "/flows/daily/schedules/default";
      admin.post(path + "/resume", "");
      schedule.options = "{'flowParameters': {'changed': 'later'}}";

      assertThat(azkaban.importInto(cli).out())
          .contains("PROBLEM: The schedule of daily is active here and still exists in Azkaban")
          .doesNotContain("Copied");
      admin.post(path + "/pause", "");
      azkaban.upload(ProjectFiles.of("daily.job", "type=noop"), "daily");
      assertThat(azkaban.importInto(cli).out())
          .contains("PROBLEM: Azkaban has a zip that is not here", "left as it is");
      assertThat(admin.get(path).body()).doesNotContain("changed");
      assertThat(admin.get("/projects/" + azkaban.project).text("version")).isEqualTo("1");
    }
  }

  @Test
  void theDryRunListsWhereAProjectWillBehaveDifferently() throws Exception {
    try (FakeAzkaban azkaban = new FakeAzkaban(Release.V4, "UTC")) {
      azkaban.upload(ProjectFiles.of("a.job", "type=command\ncommand=sudo reboot"), "a");

      assertThat(
              azkaban.importInto(cli, "--dry-run", azkaban.project.toUpperCase(Locale.ROOT)).out())
          .contains("NOTE: a.job:2: differs from Azkaban: Jobs are confined");
    }
  }

  @Test
  void anImporterWhoIsNoAdminOfTheServerKeepsAGrantAndIsTold(InProcessServer server)
      throws Exception {
    try (FakeAzkaban azkaban = new FakeAzkaban(Release.V4, "UTC")) {
      admin.newUser("importer");
      azkaban.upload(EMBEDDING, "daily");
      azkaban.users.put("importer", List.of("READ"));

      InProcessCli.Result result =
          azkaban.importInto(
              new InProcessCli(
                  folder,
                  Map.of(
                      "HEADWAY_URL",
                      server.http().url(),
                      "HEADWAY_TOKEN",
                      admin.newToken("importer"))));

      assertThat(result.out())
          .contains(
              "NOTE: importer becomes an admin of the project", "Copied the zip.", "0 problems");
    }
  }

  @Test
  void aCertificateThatNamesNoHostCanBePinned() throws Exception {
    SelfSignedCertificate certificate = SelfSignedCertificate.create(folder);
    HttpsServer secure = HttpsServer.create();
    secure.setHttpsConfigurator(new HttpsConfigurator(certificate.context()));
    try (FakeAzkaban azkaban = new FakeAzkaban(Release.V3_30, "UTC", secure)) {
      String fingerprint = certificate.fingerprint();

      assertThat(azkaban.importInto(cli).errors())
          .contains("add --pin " + fingerprint)
          .doesNotContain("HEADWAY_CA_FILE");
      assertThat(azkaban.importInto(cli, "--pin", "00".repeat(32)).errors())
          .contains("not the one that --pin names", fingerprint);
      assertThat(azkaban.importInto(cli, "--pin", "AB:CD").errors())
          .contains("64 hexadecimal digits");
      assertThat(admin.get("/projects").each("name")).doesNotContain(azkaban.project);
      assertThat(azkaban.importInto(cli, "--pin", fingerprint).exitCode()).isZero();
      assertThat(admin.get("/projects").each("name")).contains(azkaban.project);
    }
  }

  @Test
  void mistakesInTheCommandAreExplained() throws Exception {
    try (FakeAzkaban azkaban = new FakeAzkaban(Release.V4, "UTC")) {
      assertThat(cli.says(2, "import-azkaban")).contains("Give --installation DIR, or the URL");
      assertThat(cli.typing("wrong", "import-azkaban", azkaban.url()).errors())
          .contains("Azkaban says: Incorrect Login.");
      assertThat(azkaban.importInto(cli, "typo").errors()).contains("no project named 'typo'");
    }
  }
}

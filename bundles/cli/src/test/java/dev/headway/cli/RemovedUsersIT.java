package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.server.Await;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.InProcessServer;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a user leaves behind: schedules, backfills, logins and tokens. */
class RemovedUsersIT {
  private static final String YEARLY = "{'cron': '0 0 0 2 1 ?'}";

  @TempDir static Path folder;
  private static InProcessServer server;
  private static Rest admin;
  private static Map<String, String> asAdmin;

  @BeforeAll
  static void start() throws Exception {
    server = new InProcessServer(folder);
    admin = server.rest();
    admin.put("/users/heir", "{'password': 'long enough', 'rights': ['SCHEDULE', 'EXECUTE']}");
    asAdmin = Map.of("HEADWAY_URL", server.http().url(), "HEADWAY_TOKEN", admin.newToken("admin"));
  }

  @AfterAll
  static void stop() throws Exception {
    server.close();
  }

  private static String says(Map<String, String> environment, String input, Object... arguments)
      throws Exception {
    return new InProcessCli(folder, environment).typing(input, arguments).text();
  }

  /** Returns the schedule's path. */
  private static String schedule(Rest user, String project, String setting) throws Exception {
    String path = "/projects/" + project + "/flows/job/schedules/default";
    user.put(path, setting);
    return path;
  }

  private static String newProject(Rest user) throws Exception {
    return user.newProject(ProjectFiles.of("job.job", "type=noop"));
  }

  private static void writeUsers(String users) throws Exception {
    Files.move(
        Files.writeString(
            folder.resolve("draft.xml"), "<azkaban-users>" + users + "</azkaban-users>"),
        server.home().resolve("conf/azkaban-users.xml"),
        StandardCopyOption.ATOMIC_MOVE);
  }

  @Test
  void aDeletedUsersWorkIsPausedAtOnceOrHandedOverInTheSameStep() throws Exception {
    Rest ann = admin.newUser("ann");
    String project = newProject(ann);
    String schedule = schedule(ann, project, YEARLY);
    ann.put("/projects/" + project + "/flows/job/lock", "{}");
    String backfill =
        "/backfills/"
            + ann.post(
                    "/projects/" + project + "/flows/job/backfills",
                    "{'from': '2020-01-02', 'to': '2020-01-02'}")
                .text("id");
    admin.newUser("powerless");

    assertThat(says(asAdmin, "", "users", "ann", "--delete", "--hand-over-to", "powerless"))
        .contains("powerless lacks the right SCHEDULE", "Nothing was changed");
    assertThat(says(asAdmin, "", "users", "ann", "--delete"))
        .contains(
            "Deleted the user ann", "Paused", "the schedule 'default' of " + project, "backfill");
    assertThat(admin.get(backfill).text("state")).isEqualTo("PAUSED");
    assertThat(admin.get("/overview").body()).contains("ann, no longer exists");
    assertThat(admin.send("POST", schedule + "/resume", "").status()).isEqualTo(409);

    assertThat(says(asAdmin, "", "users", "ann", "--hand-over-to", "heir"))
        .contains("Handed over to heir");
    assertThat(admin.get(schedule).json().keySet()).contains("nextTime");
    assertThat(admin.get(schedule).text("user")).isEqualTo("heir");
    assertThat(admin.get(backfill).text("state")).isEqualTo("RUNNING");

    Rest bob = admin.newUser("bob");
    String other = schedule(bob, newProject(bob), YEARLY);
    admin.send("DELETE", "/users/bob", "{'handOverTo': 'heir'}");
    assertThat(admin.get(other).text("user")).isEqualTo("heir");
    assertThat(admin.get("/audit?limit=3").body())
        .contains("over from bob to heir")
        .doesNotContain("is paused");
  }

  @Test
  void aProjectsAdminCanTakeOverButNotNameAnotherUser() throws Exception {
    Rest owner = admin.newUser("owner");
    Rest guest = admin.newUser("guest");
    String project = newProject(owner);
    owner.put("/projects/" + project + "/users/guest", "{'rights': ['SCHEDULE']}");
    String schedule = schedule(guest, project, YEARLY);
    Map<String, String> asOwner =
        Map.of("HEADWAY_URL", server.http().url(), "HEADWAY_TOKEN", owner.newToken("owner"));

    assertThat(says(asOwner, "", "grant", project, "guest", "read"))
        .contains("Paused", "the schedule 'default'");
    assertThat(says(asOwner, "", "grant", project, "guest", "none", "--hand-over-to", "admin"))
        .contains("lacks the right ADMIN");
    assertThat(says(asOwner, "", "grant", project, "guest", "none", "--hand-over-to", "owner"))
        .contains("Handed over to owner");
    assertThat(owner.get(schedule).json().keySet()).contains("nextTime");
  }

  @Test
  void aUserOfTheFileLosesLoginsToANewPasswordAndSchedulesToARemoval() throws Exception {
    writeUsers("<user username='filed' password='old'/>");
    Rest filed = admin.as("filed", "old");
    Rest commandLine =
        admin.with(
            "Authorization",
            "Bearer "
                + filed.post("/users/filed/tokens", "{'name': 'headway login'}").text("token"));
    Rest program = filed.withNewToken("filed");
    writeUsers("<user username='filed' password='newer'/>");
    assertThat(commandLine.send("GET", "/me", "").status()).isEqualTo(401);

    String project = newProject(program);
    String schedule =
        schedule(program, project, "{'cron': '* * * ? * *', 'options': {'concurrency': 'IGNORE'}}");
    Files.delete(server.home().resolve("conf/azkaban-users.xml"));
    int ticks = admin.get(schedule + "/ticks").each("time").size();
    Await.await().until(() -> admin.get(schedule + "/ticks").each("time").size() > ticks + 1);

    writeUsers("");
    Await.await().until(() -> admin.get(schedule).body().contains("filed, no longer exists"));
  }

  @Test
  void aNewPasswordEndsLoginsOnTheCommandLineAndOffersToRevokeTokens() throws Exception {
    Rest program = admin.newUser("carol");
    Client browser = new Client(server.http(), "carol", "long enough");
    Path home = folder.resolve("carol");
    says(Map.of(), "long enough", "login", server.http().url(), "-u", "carol", "--home", home);
    assertThat(says(Map.of(), "", "users", "carol", "--home", home)).contains("USER");

    assertThat(says(asAdmin, "longer still", "users", "carol", "--password"))
        .contains("still work: test", "--revoke-tokens");
    assertThat(says(Map.of(), "", "users", "carol", "--home", home)).doesNotContain("USER");
    assertThat(browser.get("/index?ajax=fetchallprojects").body()).contains("\"session\"");
    program.get("/me");

    assertThat(says(asAdmin, "longest yet", "users", "carol", "--password", "--revoke-tokens"))
        .contains("Revoked");
    assertThat(program.send("GET", "/me", "").status()).isEqualTo(401);
  }
}

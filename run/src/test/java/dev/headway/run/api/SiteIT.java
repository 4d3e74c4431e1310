package dev.headway.run.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import dev.headway.run.harness.Headway;
import dev.headway.run.harness.RecordingHttpServer;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Bundles;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a site sets up in its home: settings, users, plug-ins and a repository. */
@Thorough
class SiteIT {
  private static final String USERS =
      """
      <azkaban-users>
        <user username="ann" password="from the file" groups="makers"/>
        <group name="makers" roles="maker"/>
        <role name="maker" permissions="CREATEPROJECTS"/>
      </azkaban-users>
      """;

  @TempDir static Path folder;
  private static InMemoryDirectoryServer ldap;
  private static RecordingHttpServer repository;
  private static Server server;
  private static Rest admin;

  @BeforeAll
  static void start() throws Exception {
    InMemoryDirectoryServerConfig config = new InMemoryDirectoryServerConfig("dc=example");
    config.setSchema(null);
    config.setListenerConfigs(
        InMemoryListenerConfig.createLDAPConfig(
            "plain", InetAddress.getLoopbackAddress(), 0, null));
    ldap = new InMemoryDirectoryServer(config);
    ldap.add("dn: dc=example", "objectClass: top");
    for (String name : List.of("lee", "admin")) {
      ldap.add(
          "dn: uid=" + name + ",dc=example",
          "objectClass: top",
          "uid: " + name,
          "userPassword: from ldap",
          "memberOf: cn=Makers,dc=example");
    }
    ldap.startListening();
    repository = new RecordingHttpServer("abc");
    server =
        new Server(folder)
            .withSettings(
                "user.manager.ldap.host=127.0.0.1",
                "user.manager.ldap.port=" + ldap.getListenPort(),
                "user.manager.ldap.userBase=dc=example",
                "user.manager.ldap.groupSearchBase=dc=example",
                "user.manager.ldap.embeddedGroups=true",
                "lockdown.create.projects=true",
                "lockdown.upload.projects=true",
                "azkaban.startup.dependencies.remote.download.baseurl="
                    + repository.url()
                    + "/maven",
                "default.timezone.id=Asia/Tokyo",
                "mail.hots=typo",
                "mysql.port=3306",
                "headway.notify.file=" + folder.resolve("told"));
    Files.writeString(server.home().resolve("conf/azkaban-users.xml"), USERS);
    Path plugins = Files.createDirectory(server.home().resolve("plugins"));
    Files.write(
        plugins.resolve("owners.jar"),
        Bundles.plugIn(
            "dev.headway.core.project.ProjectValidator",
            """
        public List<Finding> validate(ProjectDefinition project) {
          return project.nodes().stream().filter(node -> node.name().equals("orphan")).map(node -> Finding.error(node.location(), "It has no owner.")).toList();
        }"""));
    Files.write(
        plugins.resolve("file.jar"),
        Bundles.plugIn(
            "dev.headway.core.notice.Notifier",
            """
        public String channel() { return "file"; }
        public void send(String file, RunReport run) throws java.io.IOException {
          try (var out = new java.io.FileWriter(file, true)) { out.write(run.project() + " " + run.status() + "\\n"); }
        }"""));
    admin = server.start().rest();
  }

  @AfterAll
  static void stop() {
    server.close();
    repository.close();
    ldap.shutDown(true);
  }

  @Test
  void aKeyThatMeansNothingIsAWarningAndAzkabansKeysWork() throws Exception {
    assertThat(server.process().errors().lines().filter(line -> line.contains("not a setting")))
        .satisfiesExactly(
            line ->
                assertThat(line)
                    .contains("headway.properties:10: 'mail.hots'", "Did you mean 'mail.host'?"),
            line -> assertThat(line).contains("'mysql.port'").endsWith("has no effect."));
    assertThat(
            server
                .client()
                .start(
                    ProjectFiles.of(
                        "job.job", "type=command\ncommand=echo ${azkaban.flow.start.timezone}"),
                    "job")
                .ends("SUCCEEDED")
                .output("job"))
        .containsExactly("Asia/Tokyo");
  }

  @Test
  void aNewHomeGetsACommentedFileWhoseEveryDefaultWorks(@TempDir Path other) throws Exception {
    try (Server fresh = new Server(other).start()) {
      fresh.stop();
      Path file = fresh.home().resolve("conf/headway.properties");
      Files.writeString(file, Files.readString(file).replaceAll("(?m)^#([\\w.]+=)", "$1"));
      Files.writeString(fresh.home().resolve("conf/azkaban-users.xml"), USERS);
      fresh.start().client().start(ProjectFiles.script("true"), "job").ends("SUCCEEDED");
      assertThat(fresh.process().errors()).doesNotContain("WARN");
    }
  }

  @Test
  void usersOfTheFileAndOfLdapGetTheRolesOfTheirGroupsWhileTheFileGivesThem() throws Exception {
    Client ann = new Client(server.http(), "ann", "from the file");
    Client lee = new Client(server.http(), "LEE", "from ldap");
    assertThat(admin.get("/projects/" + lee.create()).body()).contains("\"lee\":[\"ADMIN\"]");
    assertThat(ann.upload(ann.create(), ProjectFiles.script("true").zip()).statusCode())
        .isEqualTo(403);
    Files.writeString(server.home().resolve("conf/azkaban-users.xml"), "<azkaban-users/>");
    assertThat(
            lee.post("/manager", "action", "create", "name", "more", "description", "x").toString())
        .contains("lacks the right CREATEPROJECTS");
    assertThat(ann.get("/index?ajax=fetchallprojects").body()).contains("\"error\" : \"session\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"admin", "Admin"})
  void ldapCannotStandInForAUserOfTheSitesOwn(String name) throws Exception {
    assertThat(admin.as(name, "from ldap").send("GET", "/me", "").status()).isEqualTo(401);
  }

  @Test
  void plugInsAddFindingsAndChannels() throws Exception {
    String project = admin.newProject(ProjectFiles.script("true"));
    assertThat(
            admin
                .send(
                    "POST",
                    "/projects/" + project + "/versions",
                    ProjectFiles.of("orphan.job", "type=noop").zip())
                .body())
        .contains("orphan.job", "It has no owner.");
    admin.submit(project, "job", "");
    Await.await().until(() -> Await.lines(folder.resolve("told")).contains(project + " SUCCEEDED"));
  }

  @Test
  void aPlugInThatCannotStartStopsTheCommand(@TempDir Path home) throws Exception {
    Files.writeString(Files.createDirectory(home.resolve("plugins")).resolve("torn.jar"), "half");
    Headway.Result result =
        Headway.run(
            home,
            "validate",
            ProjectFiles.script("true").writeTo(home.resolve("p")),
            "--home",
            home);
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.errors()).contains("torn.jar cannot be started");
  }

  private static ProjectFiles thin(String sha1) {
    return ProjectFiles.script("cat lib/util-1.jar")
        .file(
            "app-meta/startup-dependencies.json",
            "{\"dependencies\": [{\"file\": \"util-1.jar\", \"destination\": \"lib\", \"type\": \"jar\", \"ivyCoordinates\": \"org.example:util:1\", \"sha1\": \""
                + sha1
                + "\"}]}");
  }

  @Test
  void aThinArchivesJarsAreFetchedOnceAndVerified() throws Exception {
    ProjectFiles thin = thin("a9993e364706816aba3e25717850c26c9cd0d89d");
    admin.newProject(thin);
    String project = admin.newProject(thin);
    assertThat(server.client().start(project, "job").ends("SUCCEEDED").output("job"))
        .containsExactly("abc");
    assertThat(repository.requests()).containsExactly("200 /maven/org/example/util/1/util-1.jar");

    String versions = "/projects/" + project + "/versions";
    assertThat(admin.send("POST", versions, thin("0".repeat(40)).zip()).body())
        .contains("does not have the sha1");
    repository.answerWith(404);
    assertThat(admin.send("POST", versions, thin("0".repeat(40)).zip()).body())
        .contains("The repository has no org/example/util/1/util-1.jar.");
    assertThat(admin.get(versions).each("version")).containsExactly("1");
  }
}

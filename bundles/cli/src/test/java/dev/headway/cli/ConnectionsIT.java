package dev.headway.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.connection.ConnectionsFile;
import dev.headway.internal.secret.Masks;
import dev.headway.testing.server.ProjectFiles;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectionsIT extends JobTypeFixture {
  private static final String URL = "jdbc:postgresql://db.example.org:6543/shop";

  private void set(String name, String password, Object... options) throws Exception {
    InProcessCli.Result result =
        cli()
            .typing(
                password + "\n",
                Stream.concat(Stream.of("connections", name, "--password"), Stream.of(options))
                    .toArray());
    assertThat(result.exitCode()).as(result.text()).isZero();
  }

  private static ProjectFiles printing(String name, Path copy) {
    return new ProjectFiles()
        .job(
            "a",
            "echo \"$AT $PASSWORD\" | tee '" + copy + "'",
            "env.AT=${connection.N.user}@${connection.N.host}:${connection.N.port}/${connection.N.database}"
                .replace(".N.", "." + name + "."),
            "env.PASSWORD=${connection." + name + ".password}");
  }

  @Test
  void aJobGetsThePartsOfAConnectionAndItsPasswordIsShownAndStoredNowhere() throws Exception {
    Path copy = folder.resolve("copy");
    String project = admin.newProject(printing("shop", copy));
    set("shop", "first ${x} é'", "--url", URL, "--user", "etl", "--projects", project);
    String run = admin.ends(admin.submit(project, "a", "{}"), "SUCCEEDED");
    assertThat(copy).hasContent("etl@db.example.org:6543/shop first ${x} é'");
    assertThat(admin.log(run, "a")).contains("etl@db.example.org:6543/shop " + Masks.MASK);

    set("shop", "second-password");
    run = admin.ends(admin.submit(project, "a", "{}"), "SUCCEEDED");
    assertThat(copy).hasContent("etl@db.example.org:6543/shop second-password");
    String audit = admin.get("/audit").body();
    assertThat(audit).contains("Changed the connection shop, setting its password.");
    String shown = cli().says(0, "connections", "shop");
    assertThat(shown).contains(URL, project + ": job a, at a.job");
    assertThat(
            audit
                + shown
                + cli().says(0, "connections", "--json")
                + admin.log(run, "a")
                + admin.get(run + "/jobs/a/properties").body())
        .doesNotContain("second-password");
    try (Stream<Path> files = Files.walk(server.home())) {
      assertThat(files.filter(file -> file.getFileName().toString().contains(".db")))
          .isNotEmpty()
          .allSatisfy(
              file ->
                  assertThat(Files.readString(file, ISO_8859_1))
                      .doesNotContain("second-password", "first ${x}"));
    }
  }

  @Test
  void onlyTheNamedProjectsCanUseOrSeeAConnection() throws Exception {
    Path copy = folder.resolve("never written");
    String other = admin.newProject(printing("closed", copy));
    set("closed", "hidden-password", "--url", URL, "--user", "etl", "--projects", "owner");
    admin.newUser("ann");
    admin.put("/projects/" + other + "/users/ann", "{'rights': ['ADMIN']}");

    assertThat(failure(admin.submit(other, "a", "{}"))).contains("connection");
    assertThat(copy).doesNotExist();
    assertThat(failure(start(job("sql", "sql=SELECT 1", "connection=closed"), "a")))
        .contains("may use no connection named 'closed'")
        .doesNotContain("db.example.org");
    assertThat(cliOf("ann").says(0, "connections")).doesNotContain("closed");
    assertThat(admin.withNewToken("ann").send("GET", "/connections/closed", "").status())
        .isEqualTo(404);
    assertThat(cliOf("ann").run("connections", "closed", "--projects", other).errors())
        .contains("ADMIN");
    assertThat(cliOf("ann").run("connections", "closed", "--test").errors()).contains("ADMIN");
    assertThat(cliOf("ann").run("connections", "closed", "--delete").errors()).contains("ADMIN");
  }

  @Test
  void aNewProjectWithTheNameOfADeletedOneDoesNotInheritItsConnections() throws Exception {
    set("kept", "a-password", "--url", URL, "--projects", "gone");
    admin.delete("/projects/gone");
    admin.post("/projects", "{'name': 'gone', 'description': 'Another.'}");

    assertThat(admin.get("/connections/kept").json().getAsJsonArray("projects")).isEmpty();
  }

  @Test
  void aPasswordInAUrlIsMasked() throws Exception {
    cli().says(0, "connections", "inline", "--url", URL + "?user=etl&password=in-the-url");

    assertThat(cli().says(0, "connections", "inline") + cli().says(0, "connections"))
        .contains("user=etl")
        .doesNotContain("in-the-url");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      my-shop --url jdbc:sqlite:a                       | A connection's name is a letter
      bad --user etl                                    | needs a URL
      bad --url db/shop                                 | needs a URL
      bad --url jdbc:postgresql://etl:hunter2@db/shop   | not before an @
      bad --url jdbc:h2:a --driver h2.jar               | absolute path
      bad --url jdbc:sqlite:a --password                | The password is empty
      bad --url jdbc:sqlite:a --password hunter2        | Usage
      bad --test                                        | bad
      bad --delete                                      | bad
      """)
  void aMistakeIsRefusedAndStoresNothing(String arguments, String message) throws Exception {
    InProcessCli.Result result = cli().run((Object[]) ("connections " + arguments).split(" "));

    assertThat(result.exitCode()).isNotZero();
    assertThat(result.text()).doesNotContain("hunter2");
    assertThat(result.errors()).contains(message.equals("Usage") ? "--help" : message);
    assertThat(admin.get("/connections").each("name")).doesNotContain("bad");
  }

  @Test
  void aSecretCanBeSetBeforeTheFirstUpload() throws Exception {
    assertThat(cli().typing("early-secret\n", "secrets", "later", "--set", "token").text())
        .contains("Created the project later");
    admin.send(
        "POST",
        "/projects/later/versions",
        new ProjectFiles().job("a", "test $T = early-secret", "env.T=${secret.token}").zip());

    admin.ends(admin.submit("later", "a", "{}"), "SUCCEEDED");
  }

  @Test
  void theFileOfALocalRunIsNeverUploaded() throws Exception {
    ProjectFiles files = job("noop").file(ConnectionsFile.NAME, "shop.url=" + URL);
    cli().says(0, "upload", files.writeTo(folder.resolve("local")));

    assertThat(admin.get("/projects/local/versions/1/files").body())
        .contains("a.job")
        .doesNotContain(ConnectionsFile.NAME);
    assertThat(refusal(files)).contains(ConnectionsFile.NAME);
  }
}

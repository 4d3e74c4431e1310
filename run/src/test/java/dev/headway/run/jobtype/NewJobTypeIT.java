package dev.headway.run.jobtype;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.Postgres;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.Bundles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the steps of an author who has only the release and Maven. */
@Thorough
class NewJobTypeIT {
  private static final String QUERY =
      """
      org.postgresql.ds.PGSimpleDataSource source = new org.postgresql.ds.PGSimpleDataSource();
      source.setUrl(task.required("url"));
      try (var connection = source.getConnection();
          var rows = connection.createStatement().executeQuery("select 'answer ' || 6 * 7")) {
        rows.next();
        return List.of(Command.of(List.of("echo", rows.getString(1)), Map.of()));
      } catch (java.sql.SQLException e) {
        throw new IllegalStateException(e);
      }
      """;

  @TempDir Path folder;

  @Test
  void theProjectBuildsAndRunsAndEmbedsPostgresqlsDriver() throws Exception {
    Prerequisites.require("PostgreSQL", Postgres.isInstalled());
    Path project = folder.resolve("Größe & more #2");
    assertThat(Headway.run(folder, "init", "--job-type", project, "--name", "my-size").exitCode())
        .isZero();

    // One build serves both claims, so the driver is used by a copy of the class.
    Path pom = project.resolve("pom.xml");
    Files.writeString(
        pom, Files.readString(pom).replace("</dependencies>", recipe("xml") + "</dependencies>"));
    Files.writeString(project.resolve("bnd.bnd"), recipe("bnd"));
    Path source = project.resolve("src/main/java/com/example/jobtype/MySizeJobType.java");
    Files.writeString(
        source.resolveSibling("QueryJobType.java"),
        Files.readString(source)
            .replace("MySize", "Query")
            .replace("my-size", "query")
            .replaceFirst("(?s)String greeting =.*Map.of\\(\\)\\)\\);", QUERY));
    Files.writeString(project.resolve("flow/ask.job"), "type=query\ndependencies=greet");

    assertThat(build(project)).contains("Tests run: 1, Failures: 0").doesNotContain("WARNING");

    Bundles.drop(
        folder.resolve(".headway"),
        "new.jar",
        Files.readAllBytes(project.resolve("target/jobtype-my-size-1.0.0.jar")));
    try (Postgres postgres = new Postgres()) {
      Headway.Result result =
          Headway.run(
              folder, "run", project.resolve("flow"), "-p", "url=" + postgres.newDatabase());
      assertThat(result.exitCode()).as("%s", result).isZero();
      assertThat(result.out()).contains("Hello, Ada!", "answer 42");
    }
  }

  @Test
  void initOverwritesNothing() throws Exception {
    Path notes = Files.writeString(Files.createDirectory(folder.resolve("a")).resolve("b"), "mine");

    Headway.Result full = Headway.run(folder, "init", "--job-type", "a");

    assertThat(full.exitCode()).isEqualTo(2);
    assertThat(full.errors()).contains("a is not empty");
    assertThat(notes.getParent().toFile().list()).containsExactly("b");
  }

  @Test
  void theReleaseHasTheSourcesAndTheJavadocOfTheApi() throws Exception {
    String version = Headway.version(folder);
    Path sdk = Path.of("target/headway/sdk");
    for (Map.Entry<String, String> module :
        Map.of("core", "core/jobtype/JobType", "testkit", "testkit/FakeTaskContext").entrySet()) {
      String type = "dev/headway/" + module.getValue();
      String jar =
          "%s/repository/dev/headway/%s/%s/%2$s-%3$s".formatted(sdk, module.getKey(), version);
      try (ZipFile sources = new ZipFile(jar + "-sources.jar");
          ZipFile javadoc = new ZipFile(jar + "-javadoc.jar")) {
        assertThat(sources.getEntry(type + ".java")).isNotNull();
        assertThat(javadoc.getEntry(type + ".html")).isNotNull();
      }
      assertThat(sdk.resolve("javadoc/" + module.getKey() + "/" + type + ".html")).exists();
    }
  }

  /** Returns a block of the recipe as the manual prints it. */
  private static String recipe(String language) throws Exception {
    return Pattern.compile("(?s)## Embed a library.*?```" + language + "\n(.*?)```")
        .matcher(Files.readString(Path.of("../examples/jobtype-hello/README.md")))
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }

  /**
   * Maven reads plug-ins from this build's local repository, but writes to a new one, so that
   * Headway's jars stay out of the developer's.
   */
  private String build(Path project) throws Exception {
    List<String> command =
        List.of(
            System.getProperty("build.maven") + "/bin/mvn",
            "--batch-mode",
            "--offline",
            "-Daether.offline.protocols=file",
            "-Dmaven.repo.local=" + folder.resolve("repository"),
            "-Dmaven.repo.local.tail=" + System.getProperty("build.repository"),
            "--file=" + project.resolve("pom.xml"),
            "package");
    Map<String, String> variables = Map.of("MAVEN_OPTS", Headway.BRIEF_JVM, "LC_ALL", "C.UTF-8");
    try (Headway maven = new Headway(folder, variables, command)) {
      Headway.Result result = maven.finishEngine();
      assertThat(result.exitCode()).as("%s", result).isZero();
      return result.out();
    }
  }
}

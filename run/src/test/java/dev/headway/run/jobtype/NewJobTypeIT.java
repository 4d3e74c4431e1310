package dev.headway.run.jobtype;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.Postgres;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.Bundles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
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
  void theProjectBuildsAndRunsAndThenEmbedsPostgresqlsDriver() throws Exception {
    Prerequisites.require("PostgreSQL", Postgres.isInstalled());
    Path project = folder.resolve("Größe & more #2");
    assertThat(Headway.run(folder, "init", "--job-type", project, "--name", "my-size").exitCode())
        .isZero();

    assertThat(build(project)).contains("Tests run: 1, Failures: 0").doesNotContain("WARNING");
    assertThat(installAndRun(project)).contains("Hello, Ada!");

    replace(project.resolve("pom.xml"), "</dependencies>", recipe("xml") + "</dependencies>");
    Files.writeString(project.resolve("bnd.bnd"), recipe("bnd"));
    replace(
        project.resolve("src/main/java/com/example/jobtype/MySizeJobType.java"),
        "String greeting =.*Map.of\\(\\)\\)\\);",
        QUERY);
    assertThat(build(project, "-Dmaven.test.skip")).doesNotContain("WARNING");
    try (Postgres postgres = new Postgres()) {
      assertThat(installAndRun(project, "-p", "url=" + postgres.newDatabase()))
          .contains("answer 42");
    }
  }

  @Test
  void initNeedsItsOptionAndOverwritesNothing() throws Exception {
    Path notes = Files.writeString(Files.createDirectory(folder.resolve("a")).resolve("b"), "mine");

    Headway.Result plain = Headway.run(folder, "init", "new");
    Headway.Result full = Headway.run(folder, "init", "--job-type", "a");

    assertThat(List.of(plain.exitCode(), full.exitCode())).containsOnly(2);
    assertThat(plain.errors()).contains("headway init --job-type DIR");
    assertThat(full.errors()).contains("a is not empty");
    assertThat(folder.resolve("new")).doesNotExist();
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

  private static void replace(Path file, String pattern, String replacement) throws Exception {
    Files.writeString(file, Files.readString(file).replaceFirst("(?s)" + pattern, replacement));
  }

  /**
   * Maven reads plug-ins from this build's local repository, but writes to a new one, so that
   * Headway's jars stay out of the developer's.
   */
  private String build(Path project, String... options) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("build.maven") + "/bin/mvn",
                "--batch-mode",
                "--offline",
                "-Daether.offline.protocols=file",
                "-Dmaven.repo.local=" + folder.resolve("repository"),
                "-Dmaven.repo.local.tail=" + System.getProperty("build.repository"),
                "--file=" + project.resolve("pom.xml"),
                "package"));
    command.addAll(List.of(options));
    Map<String, String> variables = Map.of("MAVEN_OPTS", Headway.BRIEF_JVM, "LC_ALL", "C.UTF-8");
    try (Headway maven = new Headway(folder, variables, command)) {
      Headway.Result result = maven.finishEngine();
      assertThat(result.exitCode()).as("%s", result).isZero();
      return result.out();
    }
  }

  private String installAndRun(Path project, String... options) throws Exception {
    Bundles.drop(
        folder.resolve(".headway"),
        "new.jar",
        Files.readAllBytes(project.resolve("target/jobtype-my-size-1.0.0.jar")));
    List<Object> arguments = new ArrayList<>(List.of("run", project.resolve("flow")));
    arguments.addAll(List.of(options));
    Headway.Result result = Headway.run(folder, arguments.toArray());
    assertThat(result.exitCode()).as("%s", result).isZero();
    return result.out();
  }
}

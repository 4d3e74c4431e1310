package dev.headway.run.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Installed;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Bundles;
import dev.headway.testing.server.ProjectFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code headway jobtypes}, and drop-ins under {@code headway run}. */
@Thorough
class JobTypesCommandIT {
  @TempDir Path folder;

  private Path home() {
    return folder.resolve(".headway");
  }

  @Test
  void theExampleBundleIsOfferedOnlyOnceItIsDroppedIn() throws Exception {
    Path flow = Path.of("../examples/jobtype-hello/flow").toAbsolutePath();
    Headway.Result before = Headway.run(folder, "run", flow);
    assertThat(before.exitCode()).isEqualTo(2);
    assertThat(before.errors()).contains("No job type is installed for greet (hello)");

    Bundles.drop(
        home(), "hello.jar", Files.readAllBytes(Installed.module("examples/jobtype-hello")));

    assertThat(Headway.run(folder, "run", flow).out()).contains("greet | Hello, Ada!");
    assertThat(Headway.run(folder, "jobtypes", "hello").out())
        .isEqualTo(
            """
        hello: Prints a greeting.
          1.0.0  active  jobtypes/hello.jar
            name  Whom to greet. Default: world
        """);
  }

  @Test
  void listsStockTypesAliasesAndWhatWasRefused() throws Exception {
    Bundles.drop(home(), "notes.jar", "not a jar");
    Bundles.drop(home(), "nightly/private.properties", "headway.alias=shell");
    Bundles.drop(home(), "teradata/private.properties", "jobtype.class=com.example.TeradataJob");

    Headway.Result result = Headway.run(folder, "jobtypes");

    assertThat(result.exitCode()).isZero();
    assertThat(result.out())
        .contains(
            "command: ",
            "javaprocess: ",
            "mapreduce: ",
            "An alias of shell.",
            "Refused: jobtypes/notes.jar. It is not a whole jar",
            "com.example.TeradataJob, is a plugin for Azkaban")
        .containsPattern("java.class +Required");
  }

  @Test
  void anUnknownTypeIsRefusedWithTheKnownOnes() throws Exception {
    Headway.Result result = Headway.run(folder, "jobtypes", "hvie");

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.errors()).contains("There is no job type 'hvie'", "command");
  }

  @Test
  void aStockBundleCanBeDroppedInLikeAnyOther() throws Exception {
    Bundles.drop(
        home(), "shell.jar", Files.readAllBytes(Installed.module("bundles/jobtypes-shell")));

    assertThat(Headway.run(folder, "jobtypes", "shell").out())
        .containsPattern("active +jobtypes/shell.jar\n.*standby +Built in");
    assertThat(
            Headway.run(
                    folder,
                    "run",
                    ProjectFiles.script("echo fine").writeTo(folder.resolve("project")))
                .out())
        .contains("| fine");
  }

  @Test
  void anInstantTypeMayNotStartAProcess() throws Exception {
    Bundles.drop(home(), "quick.jar", Bundles.falselyInstant("quick"));
    Path project = ProjectFiles.of("job.job", "type=quick").writeTo(folder.resolve("project"));

    Headway.Result result = Headway.run(folder, "run", project);

    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.out())
        .contains("The job type quick is described as instant, so it must give no commands.")
        .doesNotContain("| ran");
  }

  @Test
  void anAliasSuppliesARequiredProperty() throws Exception {
    Bundles.drop(home(), "ping/private.properties", "headway.alias=command");
    Bundles.drop(home(), "ping/plugin.properties", "command=echo pong");
    Path project = ProjectFiles.of("job.job", "type=ping").writeTo(folder.resolve("project"));

    Headway.Result result = Headway.run(folder, "run", project);

    assertThat(result.errors()).isEmpty();
    assertThat(result.out()).contains("job | pong");
  }
}

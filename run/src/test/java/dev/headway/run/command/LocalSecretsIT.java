package dev.headway.run.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.testing.server.ProjectFiles;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Secrets that are given on the command line or in a project's folder are not shown. */
class LocalSecretsIT {
  private static final String SECRET = "Pa$$w0rd${x}\"q$(1+1)";

  @TempDir Path folder;

  @Test
  void aSecretReachesJobsAsItWasTypedAndIsNotPrinted() throws Exception {
    Path seen = folder.resolve("seen");
    String note = "printf '%s\\n' \"$A\" \"$B\" | tee -a '" + seen + "'; ";
    Path project =
        new ProjectFiles()
            .job(
                "a",
                note
                    + "printf '{\"x\": \"<%s>\", \"y\": \"<%s>\"}' \"$C\" \"$B\" > \"$JOB_OUTPUT_PROP_FILE\"",
                "env.A=${secret.db}",
                "env.B=${db_password}",
                "env.C=${secret.own}")
            .job(
                "b",
                note + "test ! -e .env -a ! -e my.key",
                "dependencies=a",
                "env.A=${x}",
                "env.B=${y}")
            .file(".env", "PASSWORD=dummy")
            .file("my.key", "dummy")
            .file(".headwayignore", "*.k[e]y")
            .writeTo(folder.resolve("project"));

    Headway.Result result =
        Headway.run(
            folder,
            "run",
            project,
            "-p",
            "secret.db=" + SECRET,
            "--parameter=db_password=@w0rd${y}$(2)!",
            "--set",
            "a:secret.own=w0${z}");

    assertThat(result.exitCode()).as(result.toString()).isZero();
    assertThat(seen).hasContent(SECRET + "\n@w0rd${y}$(2)!\n<w0${z}>\n<@w0rd${y}$(2)!>");
    assertThat(result.out()).doesNotContain("w0");
    assertThat(result.errors()).contains("Left out", ": .env.").doesNotContain("w0", "picocli");
  }

  @Test
  void aMistypedCommandDoesNotPrintIt() throws Exception {
    Path project = ProjectFiles.script("true").writeTo(folder.resolve("project"));
    for (Object[] command :
        new Object[][] {
          {"run", project, "secret.db=" + SECRET},
          {"submit", "p", "-p", SECRET},
          {"run", project, "-p", "secret.db=", SECRET},
          {"submit", "p", "secret.db=" + SECRET},
          {"schedule", "set", "p", "f", "-P", "api_key=" + SECRET},
          {"secrets", "p", "--set", "db", SECRET},
          {"secrets", "p", "--set", "db=" + SECRET}
        }) {
      Headway.Result result = Headway.run(folder, command);
      assertThat(result.exitCode()).as(result.errors()).isEqualTo(2);
      assertThat(result.out() + result.errors()).contains("headway: ").doesNotContain("w0rd");
    }
  }
}

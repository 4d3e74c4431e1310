package dev.headway.run.hive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Bundles;
import dev.headway.testing.server.ProjectFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A site's own Hive, replaced by a script that prints what it is given. */
@Thorough
class HiveSiteIT {
  @TempDir Path folder;

  private Path program(String name, String script) throws IOException {
    Path file = Files.createDirectories(folder.resolve("site/bin")).resolve(name);
    Files.writeString(file, "#!/bin/sh\n" + script);
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private Headway.Result run(String... properties) throws Exception {
    return runWith("hive.script=job.hql\n" + String.join("\n", properties));
  }

  private Headway.Result runWith(String properties) throws Exception {
    Path project =
        ProjectFiles.of("job.hql", "\uFEFFSELECT 1;\r\n")
            .file("job.job", "type=hive\n" + properties)
            .writeTo(folder.resolve("project"));
    Path site = folder.resolve("site");
    return Headway.runEngine(
        folder,
        Map.of("HIVE_HOME", site.toString(), "PATH", site + "/bin:" + System.getenv("PATH")),
        "run",
        project,
        "--home",
        folder.resolve("home"));
  }

  @Test
  void getsTheScriptItsVariablesAndTheSitesCredentials() throws Exception {
    program("kinit", "echo \"ticket for $5\" > \"${KRB5CCNAME#FILE:}\"");
    program(
        "hive",
        """
        while [ $# -gt 1 ]; do echo "[$1]"; shift; done
        od -An -c "$1" | tr -d ' '
        cat "${KRB5CCNAME#FILE:}"
        echo "acting for $HADOOP_PROXY_USER"
        echo "$HADOOP_CLIENT_OPTS" | tr ' ' '\\n' | grep -e -X
        """);
    Bundles.drop(
        folder.resolve("home"),
        "commonprivate.properties",
        "proxy.keytab.location=/site.keytab\nproxy.user=etl@SITE\nazkaban.should.proxy=true");
    Headway.Result result =
        run(
            "hiveconf.a=k=v",
            "hivevar.b=it's \"$HOME\"; *",
            "debug=true",
            "user.to.proxy=ana",
            "Xmx=2g");
    assertThat(result.exitCode()).as(result.out() + result.errors()).isZero();
    assertThat(
            result
                .out()
                .lines()
                .filter(line -> line.startsWith("job | "))
                .map(line -> line.substring(6)))
        .containsExactly(
            "[--hiveconf]",
            "[a=k=v]",
            "[--hiveconf]",
            "[hive.root.logger=INFO,console]",
            "[--hivevar]",
            "[b=it's \"$HOME\"; *]",
            "[-f]",
            "SELECT1;\\n",
            "ticket for etl@SITE",
            "acting for ana",
            "-Xmx2g");
  }

  @Test
  void doesNotGetAScriptThatItWouldMisread() throws Exception {
    program("hive", "echo 'Hive has started.'");
    Path script = Files.writeString(folder.resolve("day.hql"), "SELECT '${hivevar:day}'");

    Headway.Result result = runWith("hive.query.file=" + script);

    assertThat(result.out() + result.errors())
        .contains("day.hql, line 1: ${hivevar:day} has no value.")
        .doesNotContain("Hive has started.");
  }

  @Test
  void itsErrorIsTheReason() throws Exception {
    program("hive", "echo 'FAILED: SemanticException Table not found'; echo 'Closing'; exit 17");
    Headway.Result result = run();
    assertThat(result.exitCode()).isOne();
    assertThat(result.out() + result.errors())
        .contains("job: FAILED: SemanticException Table not found");
  }
}

package dev.headway.run.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.FakeProgram;
import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Bundles;
import dev.headway.testing.server.ProjectFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A site's own Spark takes precedence, and gets its credentials. Fake scripts replace Spark and
 * Kubernetes.
 */
@Thorough
class SparkSiteIT {
  private static final String APPLICATION =
      "type=spark\nexecution-jar=local:///opt/a.jar\nclass=A\n";
  private static final String IN_KUBERNETES =
      APPLICATION
          + "master=k8s://https://localhost:6443\ndeploy-mode=cluster\nconf.spark.kubernetes.namespace=etl\nenv.KUBECONFIG=team.yaml";

  @TempDir Path folder;

  private FakeProgram sparkSubmit(String body) throws IOException {
    return FakeProgram.write(folder.resolve("spark/bin/spark-submit"), body);
  }

  private Headway start(String job) throws IOException {
    return Headway.start(
        folder,
        Map.of(
            "SPARK_HOME", folder.resolve("spark").toString(),
            "HADOOP_CONF_DIR", Files.createDirectories(folder.resolve("hadoop")).toString(),
            "PATH", folder.resolve("bin") + ":" + System.getenv("PATH"),
            "XDG_CACHE_HOME", folder.resolve("cache").toString()),
        "run",
        ProjectFiles.of("job.job", job).writeTo(folder.resolve("project")));
  }

  private String run(int exitCode, String job) throws Exception {
    try (Headway headway = start(job)) {
      Headway.Result result = headway.finish();
      assertThat(result.exitCode()).as(result.out() + result.errors()).isEqualTo(exitCode);
      assertThat(folder.resolve("cache/headway/engines")).as("nothing is fetched").doesNotExist();
      return result.out();
    }
  }

  @Test
  void theSitesSubmitterGetsItsDefaultsHadoopSettingsTicketAndProxyUser() throws Exception {
    FakeProgram submit =
        sparkSubmit(
            "echo \"${HADOOP_PROXY_USER:-nobody} with $(cat \"$KRB5CCNAME\") in $(cat \"$HADOOP_CONF_DIR\"/topology)\"");
    FakeProgram kinit =
        FakeProgram.write(folder.resolve("bin/kinit"), "echo a-fresh-ticket > \"$KRB5CCNAME\"");
    ProjectFiles.of(
            "spark/conf/spark-defaults.conf",
            "spark.master yarn\nspark.yarn.tags nightly\nspark.hadoop.yarn.resourcemanager.connect.max-wait.ms 1")
        .file("hadoop/topology", "rack-7")
        .writeTo(folder);
    Bundles.drop(
        folder.resolve(".headway"),
        "commonprivate.properties",
        "proxy.keytab.location=/etc/etl.keytab\nproxy.user=etl@EXAMPLE.COM\nazkaban.should.proxy=true");

    String out = run(0, APPLICATION + "user.to.proxy=ada\nparams='$HOME; x' y");

    assertThat(kinit.calls())
        .containsExactly(List.of("-k", "-t", "/etc/etl.keytab", "--", "etl@EXAMPLE.COM"));
    assertThat(submit.calls().get(0))
        .startsWith("--master", "yarn", "--deploy-mode", "client", "--proxy-user", "ada")
        .anyMatch(word -> word.matches("spark.yarn.tags=nightly,.+,azkaban.flow.execid:1,.*"))
        .doesNotContain("--principal")
        .endsWith("--class", "A", "local:///opt/a.jar", "$HOME; x", "y");
    assertThat(out).contains("nobody with a-fresh-ticket in rack-7");
  }

  @Test
  void aPodThatFailsFailsTheJobThoughTheSubmitterSucceeds() throws Exception {
    sparkSubmit(
        "printf '\\t phase: Running\\n\\t phase: Failed\\n\\t\\t exit code: 137\\n\\t\\t termination reason: OOMKilled\\n'");

    assertThat(run(1, IN_KUBERNETES))
        .containsPattern(
            "The driver's pod etl:headway-\\S+ failed \\(exit code: 137, termination reason: OOMKilled\\)");
  }

  @Test
  void aKillDeletesTheDriversPod() throws Exception {
    FakeProgram submit =
        sparkSubmit(
            "case $* in *--kill*) [ \"$KUBECONFIG\" = team.yaml ] ;; *) exec sleep 900 ;; esac");

    try (Headway headway = start(IN_KUBERNETES)) {
      Await.await().until(() -> !submit.calls().isEmpty());
      headway.signal("INT");

      assertThat(headway.finish().out()).contains("KILLED").doesNotContain("could not");
    }
    String pod =
        submit.calls().get(0).stream()
            .filter(word -> word.startsWith("spark.kubernetes.driver.pod.name="))
            .findFirst()
            .orElseThrow()
            .split("=", 2)[1];
    assertThat(submit.calls().get(1))
        .endsWith("--master", "k8s://https://localhost:6443", "--kill", "etl:" + pod);
  }
}

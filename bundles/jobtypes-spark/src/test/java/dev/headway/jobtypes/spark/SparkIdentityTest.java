package dev.headway.jobtypes.spark;

import static dev.headway.jobtypes.spark.SparkFixture.sparkJob;
import static dev.headway.jobtypes.spark.SparkFixture.submit;
import static dev.headway.jobtypes.spark.SparkFixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.jobtype.Command;
import dev.headway.testkit.FakeTaskContext;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the identity with which a job authenticates to the cluster. */
class SparkIdentityTest {
  @TempDir Path folder;

  private FakeTaskContext task(boolean siteProxies, String... properties) throws IOException {
    FakeTaskContext task =
        sparkJob(folder)
            .withProperties("execution-jar=hdfs:///a.jar", "user.to.proxy=ada")
            .withProperties(properties);
    write(folder.resolve("work/own.keytab"), "");
    task.withSettings(
        Map.of(
            "proxy.keytab.location",
            "/etc/etl.keytab",
            "proxy.user",
            "etl",
            "azkaban.should.proxy",
            Boolean.toString(siteProxies)));
    return task;
  }

  @Test
  void aSiteThatDoesNotProxyPassesItsKeytabOn() throws Exception {
    assertThat(submit(task(false)).arguments())
        .containsSequence("--principal", "etl", "--keytab", "/etc/etl.keytab")
        .doesNotContain("--proxy-user");
  }

  @Test
  void aSiteThatProxiesLogsInFirstAndLeavesTheUserForAKill() throws Exception {
    List<Command> commands = new SparkJobType().commands(task(true));

    assertThat(commands.get(0).arguments()).startsWith("kinit");
    assertThat(commands.get(1).arguments())
        .startsWith("env", "-u", "HADOOP_PROXY_USER")
        .containsSequence("--proxy-user", "ada")
        .doesNotContain("--principal", "--keytab");
    assertThat(commands.get(1).environment()).containsEntry("HADOOP_PROXY_USER", "ada");
  }

  @Test
  void aJobWithItsOwnKeytabIsNotProxied() throws Exception {
    FakeTaskContext task = task(true, "principal=bob", "keytab=own.keytab");

    Command command = submit(task);

    assertThat(command.arguments())
        .containsSequence("--principal", "bob", "--keytab", folder + "/work/own.keytab")
        .doesNotContain("--proxy-user");
    assertThat(command.environment()).doesNotContainKey("HADOOP_PROXY_USER");
    assertThat(task.warnings()).singleElement().asString().contains("runs as bob, not as ada");
  }

  @Test
  void aJobCannotChooseAnotherUserThanTheSiteDid() throws Exception {
    assertThatThrownBy(() -> submit(task(true, "proxy-user=root")))
        .hasMessageContaining("the site runs this job as ada");
  }

  @Test
  void aPrincipalAndAProxyUserAreRefusedTogether() throws Exception {
    assertThatThrownBy(
            () -> submit(task(false, "principal=bob", "keytab=own.keytab", "proxy-user=eve")))
        .hasMessageContaining("cannot both log in as bob and act for eve");
    assertThatThrownBy(() -> submit(task(true, "conf.spark.kerberos.principal=etl")))
        .hasMessageContaining("cannot both log in as etl and act for ada");
  }
}

package dev.headway.jobtypes.spark;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.jobtype.Command;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the settings and commands that each kind of master adds. */
class SparkTargetTest {
  @TempDir Path folder;

  private FakeTask task(String siteDefaults, String... properties) throws IOException {
    FakeTask task = new FakeTask(folder).with("execution-jar=hdfs:///a.jar").with(properties);
    task.write("conf/spark-defaults.conf", siteDefaults);
    task.variables.put("SPARK_CONF_DIR", folder + "/conf");
    task.variables.put("HADOOP_CONF_DIR", folder + "/conf");
    return task;
  }

  @ParameterizedTest
  @CsvSource({
    "name=a, yarn, cluster",
    "deploy-mode=client, yarn, client",
    "conf.spark.master=spark://a:1, spark://a:1, cluster",
    "master=local[2], local[2], client",
    "master=yarn-client, yarn, client",
    "master=yarn-cluster, yarn, cluster",
    "properties-file=own.conf, k8s://b, client"
  })
  void aJobBeatsTheSitesDefaults(String property, String master, String mode) throws Exception {
    FakeTask task = task("spark.master  yarn \nspark.submit.deployMode=cluster", property);
    task.write("work/own.conf", "spark.master k8s://b");

    assertThat(task.submit().arguments())
        .containsSequence("--master", master, "--deploy-mode", mode);
  }

  @Test
  void aLocalJobKeepsToLoopbackAndItsScratchFolder() throws Exception {
    FakeTask task = task("spark.driver.host gateway\nspark.ui.enabled true");

    Command command = task.submit();

    assertThat(command.arguments())
        .contains(
            "spark.driver.host=127.0.0.1",
            "spark.driver.bindAddress=127.0.0.1",
            "spark.ui.enabled=false");
    assertThat(command.environment().get("SPARK_SUBMIT_OPTS"))
        .contains("-Djava.io.tmpdir=" + folder + "/scratch/tmp");
    assertThat(task.isTagged).isFalse();
  }

  @Test
  void aLocalJobCanHaveThePageAndKeepsTheSitesWarehouse() throws Exception {
    assertThat(
            task("spark.sql.warehouse.dir /data", "conf.spark.ui.enabled=true")
                .submit()
                .arguments())
        .contains("spark.ui.enabled=true")
        .noneMatch(word -> word.contains("warehouse"));
  }

  @Test
  void onYarnAJobIsTaggedAndAwaitedAndAKillCanFindItsResourceManager() throws Exception {
    Command command =
        task(
                "spark.yarn.submit.waitAppCompletion false",
                "master=yarn-cluster",
                "conf.spark.yarn.tags=mine",
                "conf.spark.hadoop.yarn.resourcemanager.address=other:8032")
            .submit();

    assertThat(command.arguments())
        .contains("spark.yarn.tags=mine,headway:1", "spark.yarn.submit.waitAppCompletion=true")
        .noneMatch(word -> word.contains("127.0.0.1"));
    assertThat(
            Path.of(requireNonNull(command.environment().get("HADOOP_CONF_DIR")), "yarn-site.xml"))
        .content()
        .contains("other:8032")
        .doesNotContain("max-wait");
  }

  @Test
  void aSiteWhoseScriptFindsYarnKeepsItsOwnFolder() throws Exception {
    FakeTask task = task("", "master=yarn");
    task.variables.remove("HADOOP_CONF_DIR");
    task.write("conf/spark-env.sh", "");

    assertThat(task.submit().environment()).doesNotContainKey("HADOOP_CONF_DIR");
  }

  @ParameterizedTest
  @ValueSource(strings = {"spark://a:1", "k8s://b"})
  void onlyADriverInTheClusterNeedsWatchingAndAKillOfItsOwn(String master) throws Exception {
    FakeTask client = task("", "master=" + master);
    FakeTask cluster = task("", "master=" + master, "deploy-mode=cluster");

    assertThat(client.submit().arguments()).noneMatch(word -> word.endsWith("DriverWatch"));
    assertThat(client.onKill).isEmpty();
    assertThat(cluster.submit().arguments()).anyMatch(word -> word.endsWith("DriverWatch"));
    assertThat(cluster.onKill).hasSize(1);
  }

  @Test
  void aJobCanAskNotToWaitForItsDriver() throws Exception {
    assertThat(
            task(
                    "",
                    "master=spark://a:1",
                    "deploy-mode=cluster",
                    "conf.spark.standalone.submit.waitAppCompletion=false")
                .submit()
                .arguments())
        .startsWith(folder + "/engine/bin/spark-submit");
  }

  @Test
  void aScriptsDriverStaysWhereItsResultsReachTheLog() throws Exception {
    FakeTask task = task("", "master=yarn-cluster", "spark.script=a.sql", "param.key=private");
    task.write("work/a.sql", "");

    assertThat(new SparkSqlJobType().commands(task).get(1).arguments())
        .containsSequence("--master", "yarn", "--deploy-mode", "client")
        .contains("spark.app.name=report")
        .noneMatch(word -> word.contains("private"));
    assertThat(task.warnings).singleElement().asString().contains("client");
  }
}

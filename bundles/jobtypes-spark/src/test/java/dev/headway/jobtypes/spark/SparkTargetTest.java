package dev.headway.jobtypes.spark;

import static dev.headway.jobtypes.spark.SparkFixture.sparkJob;
import static dev.headway.jobtypes.spark.SparkFixture.submit;
import static dev.headway.jobtypes.spark.SparkFixture.write;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.jobtype.Command;
import dev.headway.testkit.FakeTaskContext;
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

  private FakeTaskContext task(String siteDefaults, String... properties) throws IOException {
    FakeTaskContext task =
        sparkJob(folder).withProperties("execution-jar=hdfs:///a.jar").withProperties(properties);
    write(folder.resolve("conf/spark-defaults.conf"), siteDefaults);
    task.withVariable("SPARK_CONF_DIR", folder + "/conf");
    task.withVariable("HADOOP_CONF_DIR", folder + "/conf");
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
    FakeTaskContext task = task("spark.master  yarn \nspark.submit.deployMode=cluster", property);
    write(folder.resolve("work/own.conf"), "spark.master k8s://b");

    assertThat(submit(task).arguments())
        .containsSequence("--master", master, "--deploy-mode", mode);
  }

  @Test
  void aLocalJobKeepsToLoopbackAndItsScratchFolder() throws Exception {
    FakeTaskContext task = task("spark.driver.host gateway\nspark.ui.enabled true");

    Command command = submit(task);

    assertThat(command.arguments())
        .contains(
            "spark.driver.host=127.0.0.1",
            "spark.driver.bindAddress=127.0.0.1",
            "spark.ui.enabled=false");
    assertThat(command.environment().get("SPARK_SUBMIT_OPTS"))
        .contains("-Djava.io.tmpdir=" + folder + "/scratch/tmp");
    assertThat(task.isTagged()).isFalse();
  }

  @Test
  void aLocalJobCanHaveThePageAndKeepsTheSitesWarehouse() throws Exception {
    assertThat(
            submit(task("spark.sql.warehouse.dir /data", "conf.spark.ui.enabled=true")).arguments())
        .contains("spark.ui.enabled=true")
        .noneMatch(word -> word.contains("warehouse"));
  }

  @Test
  void onYarnAJobIsTaggedAndAwaitedAndAKillCanFindItsResourceManager() throws Exception {
    Command command =
        submit(
            task(
                "spark.yarn.submit.waitAppCompletion false",
                "master=yarn-cluster",
                "conf.spark.yarn.tags=mine",
                "conf.spark.hadoop.yarn.resourcemanager.address=other:8032"));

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
    FakeTaskContext task = task("", "master=yarn");
    task.withVariable("HADOOP_CONF_DIR", "");
    write(folder.resolve("conf/spark-env.sh"), "");

    assertThat(submit(task).environment()).doesNotContainKey("HADOOP_CONF_DIR");
  }

  @ParameterizedTest
  @ValueSource(strings = {"spark://a:1", "k8s://b"})
  void onlyADriverInTheClusterNeedsWatchingAndAKillOfItsOwn(String master) throws Exception {
    FakeTaskContext client = task("", "master=" + master);
    FakeTaskContext cluster = task("", "master=" + master, "deploy-mode=cluster");

    assertThat(submit(client).arguments()).noneMatch(word -> word.endsWith("DriverWatch"));
    assertThat(client.killCommands()).isEmpty();
    assertThat(submit(cluster).arguments()).anyMatch(word -> word.endsWith("DriverWatch"));
    assertThat(cluster.killCommands()).hasSize(1);
  }

  @Test
  void aJobCanAskNotToWaitForItsDriver() throws Exception {
    assertThat(
            submit(
                    task(
                        "",
                        "master=spark://a:1",
                        "deploy-mode=cluster",
                        "conf.spark.standalone.submit.waitAppCompletion=false"))
                .arguments())
        .startsWith(folder + "/engine/bin/spark-submit");
  }

  @Test
  void aScriptsDriverStaysWhereItsResultsReachTheLog() throws Exception {
    FakeTaskContext task =
        task("", "master=yarn-cluster", "spark.script=a.sql", "param.key=private");
    write(folder.resolve("work/a.sql"), "");

    assertThat(new SparkSqlJobType().commands(task).get(1).arguments())
        .containsSequence("--master", "yarn", "--deploy-mode", "client")
        .contains("spark.app.name=report")
        .noneMatch(word -> word.contains("private"));
    assertThat(task.warnings()).singleElement().asString().contains("client");
  }
}

package dev.headway.jobtypes.spark;

import static dev.headway.jobtypes.spark.SparkFixture.sparkJob;
import static dev.headway.jobtypes.spark.SparkFixture.submit;
import static dev.headway.jobtypes.spark.SparkFixture.write;
import static dev.headway.jobtypes.spark.SparkFixture.writeProgram;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests which Spark installation a job uses. */
class SparkInstallationTest {
  @TempDir Path folder;

  private FakeTaskContext task(String... properties) {
    return sparkJob(folder)
        .withProperties("execution-jar=hdfs:///a.jar")
        .withProperties(properties);
  }

  private FakeTaskContext atSite(String... properties) throws IOException {
    FakeTaskContext task = task(properties);
    for (String home :
        List.of(
            "usual",
            "named",
            "all/spark-3.5.1-bin-hadoop2",
            "all/spark-3.50",
            "all/spark-2.4",
            "all/spark-2.4.8")) {
      writeProgram(folder.resolve(home + "/bin/spark-submit"));
    }
    task.withVariable("SPARK_HOME", folder + "/absent");
    task.withSettings(
        Map.of(
            "spark.home",
            folder + "/usual",
            "spark.next.home",
            folder + "/named",
            "spark.base.dir",
            folder + "/all"));
    return task;
  }

  @ParameterizedTest
  @CsvSource({"'', usual", "next, named", "3.5, all/spark-3.5.1-bin-hadoop2", "2.4, all/spark-2.4"})
  void theSitesSparkWinsAndNeedsNoFileOfDefaults(String version, String home) throws Exception {
    FakeTaskContext task = atSite("spark-version=" + version);

    Command command = submit(task);

    assertThat(command.arguments()).startsWith(folder + "/" + home + "/bin/spark-submit");
    assertThat(command.environment())
        .containsEntry("SPARK_HOME", folder + "/" + home)
        .containsEntry("SPARK_CONF_DIR", folder + "/" + home + "/conf");
    assertThat(task.requestedEngines()).isEmpty();
  }

  @Test
  void aVersionCanHaveItsOwnSettings() throws Exception {
    FakeTaskContext task = atSite("spark-version=next");
    write(folder.resolve("next/spark-defaults.conf"), "spark.master local[7]");
    Path logging = write(folder.resolve("next/log4j2.properties"), "");
    task.withSetting("spark.next.conf", folder + "/next");

    Command command = submit(task);

    assertThat(command.arguments()).contains("local[7]");
    assertThat(command.environment().get("SPARK_SUBMIT_OPTS"))
        .contains("=" + logging.toUri() + ",");
  }

  @Test
  void aVersionThatCouldBeTwoIsRefused() throws Exception {
    assertThatThrownBy(() -> submit(atSite("spark-version=3")))
        .hasMessageContainingAll("spark-3.5.1", "spark-3.50");
  }

  @Test
  void thePinnedEngineServesItsOwnVersion() throws Exception {
    assertThat(submit(task("spark-version=4")).arguments())
        .startsWith(folder + "/engine/bin/spark-submit");
  }

  @Test
  void aPythonFileGoesToTheDriversInterpreterAndFetchesNoSpark() throws Exception {
    FakeTaskContext task =
        task(
            "execution-jar=hdfs:///a.py",
            "class=Inherited",
            "env.PYSPARK_PYTHON=absent",
            "conf.spark.pyspark.python=venv/python");
    Path python = writeProgram(folder.resolve("work/venv/python"));

    assertThat(submit(task).arguments())
        .startsWith(python.toString(), folder + "/scratch/pyspark-submit.py")
        .doesNotContain("--class");
    assertThat(task.requestedEngines()).doesNotContain("spark");
  }

  @Test
  void aPythonFileNeedsPythonUnlessTheSiteHasSpark() throws Exception {
    assertThatThrownBy(() -> submit(task("execution-jar=hdfs:///a.py")))
        .hasMessageContaining("there is no program python3");
    assertThat(submit(atSite("execution-jar=hdfs:///a.py")).arguments())
        .startsWith(folder + "/usual/bin/spark-submit");
  }

  @Test
  void aScriptSeesTheSitesHiveTables() throws Exception {
    FakeTaskContext task = atSite("spark.script=a.sql");
    write(folder.resolve("work/a.sql"), "");
    write(folder.resolve("usual/conf/hive-site.xml"), "");

    assertThat(new SparkSqlJobType().commands(task).get(0).arguments())
        .contains("spark.sql.catalogImplementation=hive")
        .noneMatch(word -> word.contains("warehouse"));
  }
}

package dev.headway.jobtypes.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.jobtype.Command;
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

  private FakeTask task(String... properties) {
    return new FakeTask(folder).with("execution-jar=hdfs:///a.jar").with(properties);
  }

  private FakeTask atSite(String... properties) throws IOException {
    FakeTask task = task(properties);
    for (String home :
        List.of(
            "usual",
            "named",
            "all/spark-3.5.1-bin-hadoop2",
            "all/spark-3.50",
            "all/spark-2.4",
            "all/spark-2.4.8")) {
      task.writeProgram(home + "/bin/spark-submit");
    }
    task.variables.put("SPARK_HOME", folder + "/absent");
    task.settings.putAll(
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
    FakeTask task = atSite("spark-version=" + version);

    Command command = task.submit();

    assertThat(command.arguments()).startsWith(folder + "/" + home + "/bin/spark-submit");
    assertThat(command.environment())
        .containsEntry("SPARK_HOME", folder + "/" + home)
        .containsEntry("SPARK_CONF_DIR", folder + "/" + home + "/conf");
    assertThat(task.engines).isEmpty();
  }

  @Test
  void aVersionCanHaveItsOwnSettings() throws Exception {
    FakeTask task = atSite("spark-version=next");
    task.write("next/spark-defaults.conf", "spark.master local[7]");
    Path logging = task.write("next/log4j2.properties", "");
    task.settings.put("spark.next.conf", folder + "/next");

    Command command = task.submit();

    assertThat(command.arguments()).contains("local[7]");
    assertThat(command.environment().get("SPARK_SUBMIT_OPTS"))
        .contains("=" + logging.toUri() + ",");
  }

  @Test
  void aVersionThatCouldBeTwoIsRefused() throws Exception {
    assertThatThrownBy(atSite("spark-version=3")::submit)
        .hasMessageContainingAll("spark-3.5.1", "spark-3.50");
  }

  @Test
  void thePinnedEngineServesItsOwnVersion() throws Exception {
    assertThat(task("spark-version=4").submit().arguments())
        .startsWith(folder + "/engine/bin/spark-submit");
  }

  @Test
  void aPythonFileGoesToTheDriversInterpreterAndFetchesNoSpark() throws Exception {
    FakeTask task =
        task(
            "execution-jar=hdfs:///a.py",
            "class=Inherited",
            "env.PYSPARK_PYTHON=absent",
            "conf.spark.pyspark.python=venv/python");
    Path python = task.writeProgram("work/venv/python");

    assertThat(task.submit().arguments())
        .startsWith(python.toString(), folder + "/scratch/pyspark-submit.py")
        .doesNotContain("--class");
    assertThat(task.engines).doesNotContain("spark");
  }

  @Test
  void aPythonFileNeedsPythonUnlessTheSiteHasSpark() throws Exception {
    assertThatThrownBy(task("execution-jar=hdfs:///a.py")::submit)
        .hasMessageContaining("there is no program python3");
    assertThat(atSite("execution-jar=hdfs:///a.py").submit().arguments())
        .startsWith(folder + "/usual/bin/spark-submit");
  }

  @Test
  void aScriptSeesTheSitesHiveTables() throws Exception {
    FakeTask task = atSite("spark.script=a.sql");
    task.write("work/a.sql", "");
    task.write("usual/conf/hive-site.xml", "");

    assertThat(new SparkSqlJobType().commands(task).get(0).arguments())
        .contains("spark.sql.catalogImplementation=hive")
        .noneMatch(word -> word.contains("warehouse"));
  }
}

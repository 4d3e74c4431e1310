package dev.headway.jobtypes.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SparkCatalogTest {
  @TempDir Path folder;

  private FakeTask task(String... properties) {
    return new FakeTask(folder).with("execution-jar=hdfs:///a.jar").with(properties);
  }

  private static void assertLeavesTheHomeAlone(FakeTask task, List<String> arguments) {
    assertThat(arguments).noneMatch(word -> word.startsWith("spark.headway."));
    assertThat(task.engines).doesNotContain("hive");
  }

  @ParameterizedTest
  @ValueSource(strings = {"master=local[2]", "conf.spark.sql.catalogImplementation=hive"})
  void aLocalJobGetsTheHomesMetastore(String property) throws Exception {
    FakeTask task = task(property);

    assertThat(task.submit().arguments())
        .contains("spark.headway.metastore.folder=" + folder + "/hive")
        .noneMatch(word -> word.startsWith("spark.sql.warehouse.dir"));
    assertThat(task.engines).contains("hive");
  }

  @ParameterizedTest
  @ValueSource(strings = {"driver-class-path=own", "conf.spark.driver.extraClassPath=own"})
  void theJobsClassPathIsKept(String property) throws Exception {
    assertThat(task(property).submit().arguments())
        .contains(
            "spark.driver.extraClassPath=own:%s/scratch/runners.jar:%s/scratch/catalog"
                .formatted(folder, folder));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "master=spark://a:1",
        "conf.spark.sql.warehouse.dir=/data",
        "conf.spark.sql.hive.metastore.version=3.1.3",
        "conf.spark.hadoop.javax.jdo.option.ConnectionURL=jdbc:derby:own",
        "hadoop-inject.hive.metastore.uris=thrift://a:1"
      })
  void aClusterOrAnotherMetastoreIsLeftAsItIs(String property) throws Exception {
    FakeTask task = task(property);

    List<String> arguments = task.submit().arguments();

    assertLeavesTheHomeAlone(task, arguments);
    assertThat(arguments).noneMatch(word -> word.contains("scratch/warehouse"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "conf.spark.sql.catalogImplementation=in-memory",
        "conf.spark.sql.catalog.spark_catalog=Own"
      })
  void aCatalogInMemoryKeepsItsFilesInTheScratchFolder(String property) throws Exception {
    FakeTask task = task(property);

    List<String> arguments = task.submit().arguments();

    assertLeavesTheHomeAlone(task, arguments);
    assertThat(arguments).contains("spark.sql.warehouse.dir=file:" + folder + "/scratch/warehouse");
  }

  @Test
  void theSitesSparkIsLeftAsItIs() throws Exception {
    FakeTask task = task();
    task.writeProgram("site/bin/spark-submit");
    task.variables.put("SPARK_HOME", folder + "/site");

    assertLeavesTheHomeAlone(task, task.submit().arguments());
  }

  @Test
  void aScriptOnThePinnedEngineUsesTheSitesMetastore() throws Exception {
    FakeTask task = task("spark.script=a.sql");
    task.write("work/a.sql", "");
    task.write("conf/hive-site.xml", "");
    task.variables.put("HADOOP_CONF_DIR", folder + "/conf");

    List<String> arguments = new SparkSqlJobType().commands(task).get(0).arguments();

    assertLeavesTheHomeAlone(task, arguments);
    assertThat(arguments).contains("spark.sql.catalogImplementation=hive");
  }

  @Test
  void aHomeThatCannotHoldTablesIsNamedInAWarning() throws Exception {
    FakeTask task = new FakeTask(folder.resolve("a*b")).with("execution-jar=hdfs:///a.jar");

    assertLeavesTheHomeAlone(task, task.submit().arguments());
    assertThat(task.warnings).singleElement().asString().contains("a*b/hive has '*' in it");
  }
}

package dev.headway.run.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.FakeProgram;
import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Installed;
import dev.headway.run.harness.Thorough;
import dev.headway.run.harness.Yarn;
import dev.headway.testing.server.ProjectFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** MapReduce on a real YARN, which only {@code HADOOP_CONF_DIR} points to. */
@Thorough
class YarnIT {
  @TempDir static Path clusterFolder;
  static Yarn yarn;
  @TempDir Path folder;

  @BeforeAll
  static void startCluster() throws Exception {
    yarn = new Yarn(clusterFolder);
  }

  @AfterAll
  static void stopCluster() {
    if (yarn != null) {
      yarn.close();
    }
  }

  @Test
  void theWordCountExampleRunsOnTheClusterUnchanged() throws Exception {
    int before = yarn.applications().size();
    try (Headway headway =
        yarn.headway(folder, "run", Path.of("../examples/wordcount").toAbsolutePath())) {
      Headway.Result result = headway.finishEngine();

      assertThat(result.exitCode()).as(result.out()).isZero();
      assertThat(result.out())
          .containsSubsequence(MapReduceIT.COMMONEST_WORDS)
          .contains("The url to track the job: http://");
    }
    assertThat(yarn.applications()).hasSize(before + 1);
  }

  @Test
  void aKillStopsTheApplicationOfAMapReduceJob() throws Exception {
    killMidRun(
        ProjectFiles.of(
                "job.job",
                """
        type=mapreduce
        framework=yarn
        mapper=sh map.sh
        input=map.sh
        output=out
        conf.mapreduce.job.maps=1
        """)
            .file("map.sh", "touch %s/started; exec sleep 900".formatted(folder)),
        () -> Files.exists(folder.resolve("started")));
  }

  @Test
  void aKillStopsTheApplicationThatAPlainCommandSubmitted() throws Exception {
    int before = yarn.applications().size();
    Path hadoop = Installed.engine(folder, "hadoop").resolve("bin/hadoop");
    killMidRun(
        ProjectFiles.of(
            "job.job",
            "type=command\ncommand=%s jar %s pi 1 100000000000"
                .formatted(hadoop, yarn.examplesJar())),
        () ->
            yarn.applications().size() > before
                && yarn.state(yarn.applications().get(before)).equals("RUNNING"));
  }

  @Test
  void aKillFindsAnApplicationByItsTagWhenTheClientPrintedNothing() throws Exception {
    int before = yarn.applications().size();
    killMidRun(
        ProjectFiles.of(
            "job.job",
            "type=hadoopShell\ncommand=sh -c 'hadoop jar %s pi 1 100000000000 >/dev/null 2>&1'"
                .formatted(yarn.examplesJar())),
        () -> yarn.applications().size() > before);
  }

  @Test
  void aKillFindsAnApplicationByItsTagWithTheClientOfHadoop27() throws Exception {
    Path old = folder.resolve("hadoop-2.7");
    FakeProgram.write(
        old.resolve("bin/yarn"),
        """
      case $1 in jar) class=util.RunJar; shift ;; *) class=yarn.client.cli.ApplicationCLI ;; esac
      exec "$JAVA_HOME/bin/java" -cp "$HADOOP_CONF_DIR:%s" org.apache.hadoop.$class "$@"
      """
            .formatted(Installed.forTests(folder, "hadoop2").resolve("engine.jar")));
    FakeProgram.write(
        old.resolve("bin/hadoop"),
        "exec %s \"$@\"".formatted(Installed.engine(folder, "hadoop").resolve("bin/hadoop")));
    int before = yarn.applications().size();
    killMidRun(
        ProjectFiles.of(
            "job.job",
            "type=hadoopShell\nenv.HADOOP_HOME=%s\ncommand=sh -c 'hadoop jar %s pi 1 100000000000 >/dev/null 2>&1'"
                .formatted(old, yarn.examplesJar())),
        () -> yarn.applications().size() > before);
  }

  private void killMidRun(ProjectFiles project, Callable<Boolean> isUnderWay) throws Exception {
    int before = yarn.applications().size();
    try (Headway headway =
        yarn.headway(folder, "run", project.writeTo(folder.resolve("project")))) {
      Yarn.await(() -> isUnderWay.call() || !headway.isAlive());
      assertThat(headway.isAlive()).as(headway.out()).isTrue();
      headway.signal("INT");

      assertThat(headway.finishEngine().out()).contains("KILLED").doesNotContain("could not");
    }
    assertThat(yarn.state(yarn.applications().get(before))).isEqualTo("KILLED");
  }

  @Test
  void aClientThatFailsLeavesNoApplicationBesideItsRetry() throws Exception {
    int before = yarn.applications().size();
    ProjectFiles project =
        ProjectFiles.of("job.job", "type=hadoopShell\ncommand=sh client.sh\nretries=1")
            .file(
                "client.sh",
                """
      cd '%s'
      if [ -e tried ]; then ! grep -q max-wait "$HADOOP_CONF_DIR/yarn-site.xml"; exit; fi
      touch tried
      hadoop jar %s pi 1 100000000000 >/dev/null 2>&1 &
      until [ -e submitted ]; do sleep 0.2; done
      kill -9 $!
      exit 1
      """
                    .formatted(folder, yarn.examplesJar()));
    try (Headway headway =
        yarn.headway(folder, "run", project.writeTo(folder.resolve("project")))) {
      Yarn.await(() -> yarn.applications().size() > before || !headway.isAlive());
      Files.createFile(folder.resolve("submitted"));
      Headway.Result result = headway.finishEngine();
      assertThat(result.exitCode()).as(result.out()).isZero();
    }
    assertThat(yarn.state(yarn.applications().get(before))).isEqualTo("KILLED");
  }
}

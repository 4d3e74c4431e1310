package dev.headway.jobtypes.spark;

import static dev.headway.jobtypes.spark.SparkFixture.sparkJob;
import static dev.headway.jobtypes.spark.SparkFixture.submit;
import static dev.headway.jobtypes.spark.SparkFixture.write;
import static dev.headway.jobtypes.spark.SparkFixture.writeJar;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.testkit.FakeTaskContext;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests how job properties become options of {@code spark-submit}. */
class SparkSubmitOptionsTest {
  @TempDir Path folder;

  private FakeTaskContext task(String... properties) {
    return sparkJob(folder)
        .withProperties("execution-jar=hdfs:///apps/a.jar", "class=A")
        .withProperties(properties);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name",
        "packages",
        "repositories",
        "driver-memory",
        "driver-java-options",
        "driver-library-path",
        "driver-class-path",
        "executor-memory",
        "executor-cores",
        "driver-cores",
        "queue",
        "num-executors",
        "proxy-user"
      })
  void aKeyBecomesTheOptionOfItsName(String key) throws Exception {
    assertThat(submit(task()).arguments()).doesNotContain("--" + key);
    assertThat(submit(task(key + "=a 'b' $c")).arguments())
        .containsSequence("--" + key, "a 'b' $c");
  }

  @Test
  void optionsComeBeforeTheApplicationAndItsParametersAfter() throws Exception {
    assertThat(
            submit(
                    task(
                        "conf.spark.a=b=c d",
                        "hadoop-inject.fs.x=y",
                        "flag.verbose=true",
                        "flag.supervise=no",
                        "params=--day 'two words'"))
                .arguments())
        .startsWith(
            folder + "/engine/bin/spark-submit",
            "--master",
            "local[*]",
            "--deploy-mode",
            "client",
            "--verbose")
        .containsSequence("--conf", "spark.a=b=c d")
        .containsSequence("--conf", "spark.hadoop.fs.x=y")
        .doesNotContain("--supervise")
        .endsWith("--class", "A", "hdfs:///apps/a.jar", "--day", "two words");
  }

  @Test
  void aFolderOfJarsIsListedAndAMissingFolderIsSkipped() throws Exception {
    FakeTaskContext task =
        task("jars=lib/*, absent/*, s3a://b/c.jar", "archives=my env.zip#env", "files=*.csv");
    writeJar(folder.resolve("work/lib/b.jar"));
    writeJar(folder.resolve("work/lib/a.jar"));
    write(folder.resolve("work/lib/notes.txt"), "");
    write(folder.resolve("work/my env.zip"), "");
    String work = folder.toUri() + "work/";

    assertThat(submit(task).arguments())
        .containsSequence("--jars", work + "lib/a.jar," + work + "lib/b.jar,s3a://b/c.jar")
        .containsSequence("--archives", work + "my%20env.zip#env")
        .containsSequence("--files", work + "*.csv");
  }

  @ParameterizedTest
  @CsvSource({
    "app.jar,app.jar",
    "app-.jar,app-2.jar",
    "app-,app-2.jar",
    "tool.jar,tool-1.jar",
    "../work/tool,tool-1.jar"
  })
  void anExactNameWinsAndAnyOtherIsTheStartOfOne(String given, String found) throws Exception {
    FakeTaskContext task = task("execution-jar=" + given);
    for (String name : List.of("app.jar", "app-2.jar", "tool-1.jar", "tool-1.jar.sha1")) {
      writeJar(folder.resolve("work/" + name));
    }

    assertThat(submit(task).arguments()).endsWith(folder.toUri() + "work/" + found);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      execution-jar=app.jar    | could be any of app-1.jar, app-2.jar
      execution-jar=lib/a.jar  | names lib/a.jar, but no jar
      execution-jar=app-1.py   | names app-1.py, which is not a file
      execution-jar=load.py    | names load.py, which is not a file
      execution-jar=load.jar   | names load.jar, but no jar
      execution-jar=/          | names /, but no jar
      execution-jar=broken.jar | broken.jar is not a jar, or is damaged
      execution-jar=a,b.jar    | the path has ',' in it
      class=                   | app-1.jar names no main class
      jars=absent.jar          | 'jars' names absent.jar, which is not a file
      properties-file=absent   | 'properties-file' names absent, which is not a file
      properties-file=bad.conf | bad.conf cannot be read as Spark's settings
      deploy-mode=remote       | It must be client or cluster
      master=yarn              | nothing says where YARN is
      principal=ada            | 'principal' and 'keytab' go together
      spark-version=2.4        | 'spark-version' is 2.4, which the site does not have
      """)
  void badInputIsRefusedWithWhatToChange(String property, String message) throws Exception {
    FakeTaskContext task = task("execution-jar=app-1.jar", property);
    for (String name : List.of("app-1.jar", "app-2.jar", "a,b.jar")) {
      writeJar(folder.resolve("work/" + name));
    }
    write(folder.resolve("work/load_test.py"), "");
    write(folder.resolve("work/broken.jar"), "<html>");
    write(folder.resolve("work/bad.conf"), "spark.a \\uZ");

    assertThatThrownBy(() -> submit(task))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aHomeThatSparkWouldTakeForAPatternIsRefused() {
    assertThatThrownBy(
            () ->
                submit(
                    sparkJob(folder.resolve("home[1]"))
                        .withProperties("execution-jar=hdfs:///a.jar")))
        .hasMessageContaining("the path has '[' in it");
  }
}

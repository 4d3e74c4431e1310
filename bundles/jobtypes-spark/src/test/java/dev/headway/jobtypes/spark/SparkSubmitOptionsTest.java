package dev.headway.jobtypes.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.jobtype.InvalidJobException;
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

  private FakeTask task(String... properties) {
    return new FakeTask(folder)
        .with("execution-jar=hdfs:///apps/a.jar", "class=A")
        .with(properties);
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
    assertThat(task().submit().arguments()).doesNotContain("--" + key);
    assertThat(task(key + "=a 'b' $c").submit().arguments())
        .containsSequence("--" + key, "a 'b' $c");
  }

  @Test
  void optionsComeBeforeTheApplicationAndItsParametersAfter() throws Exception {
    assertThat(
            task(
                    "conf.spark.a=b=c d",
                    "hadoop-inject.fs.x=y",
                    "flag.verbose=true",
                    "flag.supervise=no",
                    "params=--day 'two words'")
                .submit()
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
    FakeTask task =
        task("jars=lib/*, absent/*, s3a://b/c.jar", "archives=my env.zip#env", "files=*.csv");
    task.writeJar("work/lib/b.jar");
    task.writeJar("work/lib/a.jar");
    task.write("work/lib/notes.txt", "");
    task.write("work/my env.zip", "");
    String work = folder.toUri() + "work/";

    assertThat(task.submit().arguments())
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
    FakeTask task = task("execution-jar=" + given);
    for (String name : List.of("app.jar", "app-2.jar", "tool-1.jar", "tool-1.jar.sha1")) {
      task.writeJar("work/" + name);
    }

    assertThat(task.submit().arguments()).endsWith(folder.toUri() + "work/" + found);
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
    FakeTask task = task("execution-jar=app-1.jar", property);
    for (String name : List.of("app-1.jar", "app-2.jar", "a,b.jar")) {
      task.writeJar("work/" + name);
    }
    task.write("work/load_test.py", "");
    task.write("work/broken.jar", "<html>");
    task.write("work/bad.conf", "spark.a \\uZ");

    assertThatThrownBy(task::submit)
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aHomeThatSparkWouldTakeForAPatternIsRefused() {
    assertThatThrownBy(
            new FakeTask(folder.resolve("home[1]")).with("execution-jar=hdfs:///a.jar")::submit)
        .hasMessageContaining("the path has '[' in it");
  }
}

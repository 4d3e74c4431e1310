package dev.headway.run.jobtype;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Installed;
import dev.headway.run.harness.SharedServer;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.JavaSources;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import java.nio.file.Path;
import org.apache.log4j.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Users' jars, as they were built for Azkaban. */
@ExtendWith(SharedServer.class)
class JavaTypesIT {
  private static final String MAIN =
      """
      public class Main {
        public static void main(String[] words) {
          System.out.println(java.util.List.of(words) + " " + System.getProperty("colour") + " " + System.getProperty("azkaban.jobid"));
          if (words.length == 0) throw new IllegalStateException("nothing to do", new java.io.IOException("the disk is gone"));
        }
      }
      """;

  @TempDir Path folder;

  private static ProjectFiles javaJob(String source, String... properties) throws Exception {
    Path log4j = Path.of(Logger.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    return ProjectFiles.of("job.job", "type=java\njob.class=Work\n" + String.join("\n", properties))
        .file(
            "work.jar",
            new JavaSources(source)
                .against(Installed.module("bundles/jobtypes-java/runner"), log4j)
                .jar());
  }

  @Test
  void javaprocessRunsAMainClass(Client client) throws Exception {
    Run run =
        client
            .start(
                ProjectFiles.of(
                        "job.job",
                        """
        type=javaprocess
        java.class=Main
        classpath=gone.jar , my lib/*
        jvm.args=-Dcolour="light blue"
        main.args=a 'b c'
        """)
                    .file("my lib/main.jar", new JavaSources(MAIN).jar()),
                "job")
            .ends("SUCCEEDED");

    assertThat(run.output("job")).containsExactly("[a, b c] light blue job");
    assertThat(run.log("job"))
        .contains("WARN - gone.jar is on the classpath, but does not exist.", "-Xmx256M");
  }

  @Test
  void aMisspeltEntryOfTheClassPathFailsTheJob(Client client) throws Exception {
    ProjectFiles project =
        ProjectFiles.of(
                "job.job",
                "type=javaprocess\njava.class=Main\nclasspath=lib/main-1.jar,lib/*,conf-prd")
            .file("lib/main-2.jar", new JavaSources(MAIN).jar())
            .file("conf-prod/app.properties", "");

    assertThat(client.start(project, "job").ends("FAILED").reason("job"))
        .startsWith("conf-prd is on the classpath, but does not exist. Did you mean conf-prod?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "type=javaprocess;java.class=Main|IllegalStateException: nothing to do (IOException: the disk is gone)",
        "type=javaprocess;java.class=Absent|Could not find or load main class Absent",
        "type=javaprocess;java.class=Main;classpath=gone.jar|Nothing on the job's classpath exists: gone.jar.",
        "type=javaprocess;java.class=Main;size=3g;Xmx=${size}|'Xmx' is '3g', which is above the limit",
        "type=java;job.class=Absent|The class Absent is not on the job's class path.",
        "type=java;job.class=Main|The class Main has no public method run()"
      })
  void badInputIsTheReason(String properties, String cause, Client client) throws Exception {
    ProjectFiles files =
        ProjectFiles.of("job.job", properties.replace(';', '\n'))
            .file("main.jar", new JavaSources(MAIN).jar());

    assertThat(client.start(files, "job").ends("FAILED").reason("job")).startsWith(cause);
  }

  @Test
  void aJobOnAzkabansClassesReadsPropertiesLogsAndPassesOutputsOn(Client client) throws Exception {
    ProjectFiles files =
        javaJob(
                """
        import azkaban.utils.Props;
        public class Work extends azkaban.jobExecutor.AbstractJob {
          private final Props props;
          public Work(String name) { this(name, null); }
          public Work(String name, Props props) {
            super(name, org.apache.log4j.Logger.getLogger(Work.class));
            this.props = props;
          }
          public void run() { info(getId() + " " + props.getStringList("towns") + " " + props.getMapByPrefix("db.")); }
          public Props getJobGeneratedProperties() {
            Props outputs = new Props();
            outputs.put("said", "\\"" + 2 * props.getInt("rows") + "\\"\\\\ é");
            return outputs;
          }
        }
        """,
                "towns=Köln , Oslo",
                "db.port=5",
                "rows=21")
            .job("child", "printf '%s\\n' \"$SAID\"", "dependencies=job", "env.SAID=${said}");

    Run run = client.start(files, "child").ends("SUCCEEDED");

    assertThat(run.output("job")).containsExactly("INFO Work: job [Köln, Oslo] {port=5}");
    assertThat(run.output("child")).containsExactly("\"42\"\\ é");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "String name, azkaban.common.utils.Props given|name + given.getString(\"k\")|jobv",
        "String name, java.util.Properties given|name + given.getProperty(\"k\")|jobv",
        "String name, java.util.Map<String, String> given|name + given.get(\"k\")|jobv",
        "String name|name|job",
        "''|\"none\"|none"
      })
  void eachOfAzkabansConstructorsIsFound(
      String parameters, String expression, String printed, Client client) throws Exception {
    String source =
        "public class Work { String text; public Work(%s) { text = %s; } public void go() { System.out.println(text); } }"
            .formatted(parameters, expression);

    assertThat(
            client
                .start(javaJob(source, "k=v", "method.run=go"), "job")
                .ends("SUCCEEDED")
                .output("job"))
        .containsExactly(printed);
  }

  @Test
  void aMissingPropertyIsTheReason(Client client) throws Exception {
    String source =
        "public class Work { public Work(String name, azkaban.utils.Props props) { props.getLong(\"day\"); } public void run() {} }";

    assertThat(client.start(javaJob(source), "job").ends("FAILED").reason("job"))
        .startsWith("UndefinedPropertyException: The job has no property 'day'.");
  }

  @Test
  void aKillCallsTheCancelMethodAndAnEndDoesNot(Client client) throws Exception {
    String source =
        """
        public class Work {
          public void run() throws Exception { System.out.println("working"); Thread.sleep(Long.getLong("millis")); }
          public void cancel() { System.out.println("rolled back"); }
        }
        """;
    Run killed = client.start(javaJob(source, "jvm.args=-Dmillis=900000"), "job");
    Await.await()
        .until(
            () ->
                killed.status("job").equals("RUNNING") && killed.output("job").contains("working"));

    assertThat(killed.cancel().ends("KILLED").output("job"))
        .containsExactly("working", "rolled back");
    assertThat(
            client
                .start(javaJob(source, "jvm.args=-Dmillis=0"), "job")
                .ends("SUCCEEDED")
                .output("job"))
        .containsExactly("working");
  }
}

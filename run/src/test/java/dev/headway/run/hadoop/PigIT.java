package dev.headway.run.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Installed;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.SparkJobs;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.JavaSources;
import dev.headway.testing.server.ProjectFiles;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The type {@code pig} on a real Pig, laid out as in one of Azkaban's plugin directories. */
@Thorough
class PigIT {
  private static final String SCRIPT =
      """
      sales = LOAD 'sales.csv' USING PigStorage(',') AS (city:chararray, amount:int);
      chosen = FILTER sales BY city == '$city' AND amount >= $least;
      total = FOREACH (GROUP chosen BY city) GENERATE Shout(group), SUM(chosen.amount);
      STORE total INTO '$out';
      """;

  private static final String FUNCTION =
      """
      package shop;
      public class Shout extends org.apache.pig.EvalFunc<String> {
        public String exec(org.apache.pig.data.Tuple input) throws java.io.IOException { return input.get(0) + "!"; }
      }
      """;

  @TempDir static Path serverFolder;
  static Server server;
  static byte[] functions;
  @TempDir Path folder;

  @BeforeAll
  static void startServer() throws Exception {
    Path pig = Installed.forTests(serverFolder, "pig");
    functions =
        new JavaSources(FUNCTION)
            .against(
                pig.resolve("engine.jar"),
                Installed.engine(serverFolder, "hadoop").resolve("engine.jar"))
            .jar();
    server = new Server(serverFolder).withHome(serverFolder.resolve("home"));
    ProjectFiles.of(
            "private.properties",
            "jobtype.class=azkaban.jobtype.HadoopPigJob\njobtype.classpath="
                + pig.resolve("jars/*"))
        .writeTo(server.home().resolve("jobtypes/pig"));
    server.start();
  }

  @AfterAll
  static void stopServer() {
    if (server != null) {
      server.close();
    }
  }

  private ProjectFiles project(String script) {
    return ProjectFiles.of(
            "job.job",
            """
        type=pig
        pig.script=total.pig
        param.city=New York
        param.out=%s
        paramfile=limits.params
        udf.import.list=shop.
        pig.additional.jars=functions.jar
        """
                .formatted(folder.resolve("out")))
        .file("total.pig", script)
        .file("limits.params", "least=2")
        .file("functions.jar", functions)
        .file("sales.csv", "New York,1\nNew York,2\nNew,50\nNew York,4\n");
  }

  @Test
  void aScriptGetsItsParametersAndFunctions() throws Exception {
    SparkJobs.run(server, project(SCRIPT), "SUCCEEDED");
    assertThat(folder.resolve("out/part-r-00000")).hasContent("New York!\t6");
  }

  @Test
  void aScriptWhoseInputIsMissingFailsWithPigsReason() throws Exception {
    assertThat(
            SparkJobs.run(server, project(SCRIPT.replace("sales.csv", "sails.csv")), "FAILED")
                .reason("job"))
        .contains("sails.csv");
  }

  @Test
  void aScriptWithASyntaxErrorFailsWithPigsReason() throws Exception {
    assertThat(
            SparkJobs.run(server, project(SCRIPT.replace("FILTER", "FLITER")), "FAILED")
                .reason("job"))
        .contains("line 2");
  }
}

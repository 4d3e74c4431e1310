package dev.headway.run.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.server.JavaSources;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A user's Spark application, and helpers that run jobs with a timeout long enough for Spark. */
public final class SparkJobs {
  /** Its first argument says what it does. */
  private static final String PROBE =
      """
      import java.nio.file.*;
      import java.util.*;
      import org.apache.spark.*;
      import org.apache.spark.api.java.*;

      public class Probe {
        public static void main(String[] arguments) throws Exception {
          if (arguments[0].equals("throw")) {
            throw new IllegalStateException("The ledger does not balance");
          }
          JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("probe"));
          JavaRDD<Integer> numbers = spark.parallelize(List.of(1, 2, 3, 4), 2);
          String argument = arguments[1];
          if (arguments[0].equals("hang")) {
            numbers.foreach(number -> {
              Files.writeString(Path.of(argument), "started");
              Thread.sleep(900_000);
            });
          }
          int sum = numbers.map(number -> Tax.add(number) * Integer.parseInt(Files.readString(Path.of(SparkFiles.get("rate.txt")))))
              .reduce(Integer::sum);
          org.slf4j.LoggerFactory.getLogger(Probe.class).info(argument + ": " + sum + " on " + spark.master());
          printListeners();
          spark.stop();
        }

        static void printListeners() throws Exception {
          Set<String> open = new HashSet<>();
          for (java.io.File descriptor : new java.io.File("/proc/self/fd").listFiles()) {
            try {
              open.add(Files.readSymbolicLink(descriptor.toPath()).toString());
            } catch (NoSuchFileException closedMeanwhile) {
            }
          }
          for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
            for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
              String[] fields = line.trim().split(" +");
              if (fields[3].equals("0A") && open.contains("socket:[" + fields[9] + "]")) {
                System.out.println("listening on " + (fields[1].contains("0100007F:") ? "loopback" : fields[1]));
              }
            }
          }
        }
      }
      """;

  private static final String TAX =
      "public class Tax { public static int add(int amount) { return amount + 1; } }";

  private final byte[] library;
  private final byte[] application;

  public SparkJobs(Path folder) throws Exception {
    library = new JavaSources(TAX).jar();
    application =
        new JavaSources(PROBE)
            .against(
                Installed.engine(folder, "spark").resolve("engine.jar"),
                Files.write(folder.resolve("tax.jar"), library))
            .jar();
  }

  /**
   * A project whose one job runs the application. {@code params=sum LABEL} logs 140 if the library
   * and the file reach the executors; {@code hang FILE} writes the file from a task that never
   * ends; and {@code throw} fails.
   */
  public ProjectFiles probe(String... properties) {
    // A key that is set twice is an error, so a given one replaces the default.
    Map<String, String> lines = new LinkedHashMap<>();
    Stream.concat(
            Stream.of(
                "type=spark",
                "execution-jar=probe.jar",
                "class=Probe",
                "jars=lib/*",
                "files=rate.txt"),
            Stream.of(properties))
        .forEach(line -> lines.put(line.split("=", 2)[0], line));
    return ProjectFiles.of("job.job", String.join("\n", lines.values()))
        .file("probe-1.0.jar", application)
        .file("lib/tax.jar", library)
        .file("rate.txt", "10");
  }

  /**
   * Returns the properties of a job on the tests' YARN. The node has Spark's jars already, which
   * spares each job a zip of them all.
   */
  public static String onYarn(Path folder) throws Exception {
    return """
    master=yarn
    num-executors=1
    conf.spark.yarn.jars=local:%s/jars/*
    conf.spark.yarn.maxAppAttempts=1
    conf.spark.ui.enabled=false
    conf.spark.yarn.am.extraJavaOptions=-XX:TieredStopAtLevel=1
    conf.spark.driver.extraJavaOptions=-XX:TieredStopAtLevel=1
    conf.spark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1
    """
        .formatted(Installed.engine(folder, "spark"));
  }

  /** A project whose one job runs a script. */
  public static ProjectFiles sql(String script, String... properties) {
    return ProjectFiles.of(
            "job.job", "type=spark-sql\nspark.script=report.sql\n" + String.join("\n", properties))
        .file("report.sql", script);
  }

  /** Runs a project's job, and asserts that it ends with the expected status. */
  public static Run run(Server server, ProjectFiles project, String expected) throws Exception {
    return finish(server.client().start(project, "job"), expected);
  }

  public static Run finish(Run run, String expected) throws Exception {
    Yarn.await(() -> hasEnded(run));
    assertThat(run.status("job")).as(run.log("job")).isEqualTo(expected);
    return run;
  }

  public static boolean hasEnded(Run run) throws Exception {
    return List.of("SUCCEEDED", "FAILED", "KILLED").contains(run.status(""));
  }
}

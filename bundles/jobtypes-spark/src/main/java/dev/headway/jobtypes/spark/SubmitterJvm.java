package dev.headway.jobtypes.spark;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.JobJvm;
import dev.headway.jobtypes.kit.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Builds the environment variables for the JVM of {@code spark-submit}, which in client mode is the
 * driver.
 */
final class SubmitterJvm {
  private static final String OPTIONS = "SPARK_SUBMIT_OPTS";
  private static final String RESOURCES = "/dev/headway/jobtypes/spark/";

  private SubmitterJvm() {}

  static Map<String, String> environment(TaskContext task, JobJvm jvm, SparkInstallation spark)
      throws InvalidJobException, IOException {
    List<String> options = new ArrayList<>(jvm.options());
    // Spark spills to the temporary folder, and does not clean it up if it is killed.
    options.add(quoted("-Djava.io.tmpdir=" + jvm.createDirectory("tmp")));
    // This is the older of the property's two names, so a job that sets either name overrides it.
    options.add(quoted("-Dlog4j.configurationFile=" + logging(jvm, spark)));
    task.variable(OPTIONS).ifPresent(options::add);
    Map<String, String> environment = new HashMap<>(Jvm.environment(task));
    environment.put(OPTIONS, String.join(" ", options));
    environment.put("JAVA_HOME", task.javaHome().toString());
    return environment;
  }

  /**
   * Returns the list of Log4j configuration files. Log4j merges them, so the lines that Headway
   * parses are logged whatever the site has configured.
   */
  private static String logging(JobJvm jvm, SparkInstallation spark) throws IOException {
    Optional<Path> site =
        spark.configuration().stream()
            .flatMap(folder -> Stream.of("log4j2.properties", "log4j2.xml").map(folder::resolve))
            .filter(Files::isRegularFile)
            .findFirst();
    Path base = site.isPresent() ? site.get() : jvm.extract(RESOURCES + "quiet.properties");
    return base.toUri() + "," + jvm.extract(RESOURCES + "reports.properties").toUri();
  }

  /**
   * Quotes an option by the rules of Spark's launcher, which splits the variable itself, without a
   * shell.
   */
  private static String quoted(String option) {
    return '"' + option.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}

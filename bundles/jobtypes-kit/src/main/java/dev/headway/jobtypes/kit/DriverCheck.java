package dev.headway.jobtypes.kit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.TaskContext;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/**
 * Fails a job whose driver exits with 0 although its last MapReduce job failed. That happens when a
 * driver ignores the result of {@code waitForCompletion} or {@code ToolRunner.run}. The failure of
 * an earlier MapReduce job is assumed to have been handled by the driver.
 */
public final class DriverCheck {
  private static final String APPENDER = "log4j.appender.headwayJobs";

  private DriverCheck() {}

  /**
   * Configures the attempt's Hadoop client to log job outcomes to a file as well, and returns the
   * command that checks this file after the driver has exited.
   */
  public static Command command(TaskContext task) throws IOException {
    Path outcomes = task.scratchDirectory().resolve("mapreduce-jobs.log");
    Properties added = new Properties();
    added.putAll(
        Map.of(
            "log4j.logger.org.apache.hadoop.mapreduce.Job",
            "INFO,headwayJobs",
            APPENDER,
            "org.apache.log4j.FileAppender",
            APPENDER + ".file",
            outcomes.toString(),
            APPENDER + ".layout",
            "org.apache.log4j.PatternLayout"));

    Path logging = HadoopCluster.log4jFile(task);
    ByteArrayOutputStream settings = new ByteArrayOutputStream();
    try (InputStream in = task.open(logging)) {
      settings.write(in.readNBytes(1 << 20));
    }
    settings.write("\n\n".getBytes(ISO_8859_1));
    added.store(settings, null);
    // Delete the file first, because it may be a link to the site's file, which must not be
    // changed.
    Files.delete(logging);
    Files.write(logging, settings.toByteArray());

    Path script = Jvm.extract(task, "driver-check.sh");
    return new Command(
        List.of("sh", script.toString(), outcomes.toString()),
        Map.of(),
        "check that the last MapReduce job succeeded");
  }
}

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
 * Fails a job whose driver exits with 0 although its last MapReduce job failed, as one does that
 * ignores the result of {@code waitForCompletion} or {@code ToolRunner.run}. An earlier failure is
 * one that the driver has dealt with.
 */
public final class DriverCheck {
  private static final String APPENDER = "log4j.appender.headwayJobs";

  private DriverCheck() {}

  /**
   * Has the Hadoop client of the attempt's cluster log to a file too, and returns the command that
   * reads it after the driver has ended.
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

    Path logging = Cluster.logging(task);
    ByteArrayOutputStream settings = new ByteArrayOutputStream();
    try (InputStream in = task.open(logging)) {
      settings.write(in.readNBytes(1 << 20));
    }
    settings.write("\n\n".getBytes(ISO_8859_1));
    added.store(settings, null);
    // It may be a link to the site's file, which must stay as it is.
    Files.delete(logging);
    Files.write(logging, settings.toByteArray());

    Path script = Jvm.extract(task, "driver-check.sh");
    return new Command(
        List.of("sh", script.toString(), outcomes.toString()),
        Map.of(),
        "check that the last MapReduce job succeeded");
  }
}

package dev.headway.jobtypes.hive;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.PropertyValues;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/**
 * The Hive-specific properties of a job, which are the same whichever Hive runs it.
 *
 * @param variables the job's {@code hivevar.K} properties
 * @param settings the job's {@code hiveconf.K} properties
 */
record HiveJob(
    HiveScript script, Map<String, String> variables, Map<String, String> settings, boolean debug) {
  private static final String RUNNER = "dev.headway.runners.hive.HiveRunner";

  static HiveJob of(TaskContext task) throws InvalidJobException, IOException {
    return new HiveJob(
        HiveScript.of(task),
        task.propertiesUnder("hivevar."),
        task.propertiesUnder("hiveconf."),
        PropertyValues.isTrue(task.property("debug")));
  }

  /** Returns the main class that runs the job through JDBC, followed by its argument. */
  List<String> runnerArguments(TaskContext task, Map<String, String> destination)
      throws IOException {
    return List.of(RUNNER, writeRequest(task, destination).toString());
  }

  /** Writes the runner's request file. It may hold a password, so only its owner can read it. */
  Path writeRequest(TaskContext task, Map<String, String> destination) throws IOException {
    Properties request = new Properties();
    request.setProperty("script", script.file().toString());
    request.setProperty("script.name", script.name());
    request.setProperty("debug", String.valueOf(debug));
    variables.forEach((key, value) -> request.setProperty("driver.hivevar:" + key, value));
    settings.forEach((key, value) -> request.setProperty("driver.hiveconf:" + key, value));
    destination.forEach(request::setProperty);
    Path target = task.scratchDirectory().resolve("request.properties");
    Files.deleteIfExists(target);
    Files.createFile(
        target, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    try (OutputStream out = Files.newOutputStream(target)) {
      request.store(out, null);
    }
    return target;
  }
}

package dev.headway.jobtypes.mapreduce;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.core.jobtype.TaskPlace;
import dev.headway.jobtypes.kit.JobJvm;
import dev.headway.jobtypes.kit.Jvm;
import dev.headway.jobtypes.kit.PropertyValues;
import dev.headway.jobtypes.kit.SiteInstallations;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Supports running MapReduce on Headway's own workers. It sets a driver up to submit to Headway,
 * and builds the command for each task.
 */
final class HeadwayFramework {
  static final String NAME = "headway";

  /** The bundle resource that contains the MapReduce client and the main class for tasks. */
  private static final String JAR = "/mapreduce.jar";

  private static final String TASK_MAIN_CLASS = "dev.headway.mapreduce.task.TaskJvm";
  private static final List<String> INHERITED =
      List.of("PATH", "HOME", "LANG", "LC_ALL", "TZ", "KRB5_CONFIG", "HEADWAY_CA_FILE");

  /**
   * A reference to a variable in a task's environment setting. These are expanded as on YARN, where
   * PATH=$PATH:/opt/tools is common.
   */
  private static final Pattern REFERENCE = Pattern.compile("\\$(?:([A-Za-z_]\\w*)|\\{(\\w+)})");

  private HeadwayFramework() {}

  /**
   * Adds Headway's MapReduce client and the mailbox to a driver's JVM. A driver does little but
   * start and wait, so it uses only the C1 compiler.
   */
  static void configureDriver(
      TaskContext task, List<String> classPath, List<String> options, Map<String, String> variables)
      throws IOException {
    classPath.add(Jvm.extract(task, JAR).toString());
    options.addAll(0, List.of("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
    variables.put("HEADWAY_MAILBOX", task.mailbox().toString());
  }

  static Command taskCommand(TaskContext task, TaskPlace place)
      throws InvalidJobException, IOException {
    JobJvm jvm = JobJvm.warmIfAllowed(task);
    // The JVM's variables go in a script file, because they may contain secrets and any account can
    // read a process's arguments.
    Path script = jvm.write("jvm.sh", jvmScript(task, jvm));
    return jvm.command(
        new Command(
            List.of("env", "-i", "/bin/sh", script.toString()),
            Map.of(),
            "%s %d in a JVM with %s"
                .formatted(
                    place.stage(),
                    place.index(),
                    task.property("headway.task.java.options").orElse("no options"))),
        writeRequest(task, place));
  }

  /**
   * Returns the text of the script that starts a task JVM. It must contain nothing specific to a
   * run, because tasks share a JVM only if their scripts are identical.
   */
  private static String jvmScript(TaskContext task, JobJvm jvm)
      throws InvalidJobException, IOException {
    Map<String, String> variables = new TreeMap<>();
    for (String name : INHERITED) {
      task.variable(name).ifPresent(value -> variables.put(name, value));
    }
    variables.putAll(Jvm.environment(task));
    SiteInstallations.hadoopConfiguration(task)
        .ifPresent(folder -> variables.put("HADOOP_CONF_DIR", folder.toString()));
    Map<String, String> inherited = new HashMap<>(variables);
    inherited.put("PWD", ".");
    for (Map.Entry<String, String> own : task.propertiesUnder("headway.task.env.").entrySet()) {
      if (!own.getKey().matches("[A-Za-z_]\\w*")) {
        throw new InvalidJobException(
            "'%s' cannot be the name of a task's variable.".formatted(own.getKey()));
      }
      variables.put(
          own.getKey(),
          REFERENCE
              .matcher(own.getValue())
              .replaceAll(
                  found ->
                      Matcher.quoteReplacement(
                          inherited.getOrDefault(
                              requireNonNullElse(found.group(1), found.group(2)), ""))));
    }
    String options = task.property("headway.task.java.options").orElse("");
    variables.put("JAVA_HOME", task.javaHome().toString());
    variables.putAll(SiteInstallations.hadoopArchive(task));
    variables.put("HADOOP_CLASSPATH", jvm.extract(JAR).toString());
    variables.put(
        "HADOOP_CLIENT_OPTS",
        "-Dlog4j.configuration=headway-tasks.properties -XX:-UsePerfData "
            + (options.matches(".*-XX:\\+Use\\w+GC.*") ? "" : "-XX:+UseSerialGC ")
            + options);
    StringBuilder script = new StringBuilder();
    variables.forEach(
        (name, value) ->
            script.append("export ").append(name).append('=').append(quoted(value)).append('\n'));
    return script
        + "cd "
        + quoted(jvm.createDirectory("cwd").toString())
        + " && exec "
        + quoted(SiteInstallations.hadoop(task).toString())
        + " "
        + TASK_MAIN_CLASS
        + " \"$@\"\n";
  }

  private static String quoted(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }

  private static Path writeRequest(TaskContext task, TaskPlace place)
      throws InvalidJobException, IOException {
    Properties request = new Properties();
    request.putAll(
        Map.of(
            "stage",
            place.stage(),
            "index",
            String.valueOf(place.index()),
            "attempt",
            String.valueOf(place.attempt()),
            "jobAttempt",
            task.property("azkaban.job.attempt").orElse("0"),
            "split",
            task.property("headway.task.split").orElse("0"),
            "secret",
            place.secret()));
    request.putAll(
        Map.of(
            "parcel",
            place
                .parcel()
                .orElseThrow(() -> new InvalidJobException("The plan has no files."))
                .toString(),
            "output",
            place.output().toString(),
            "outputs",
            place.outputs().toString(),
            "mailbox",
            task.mailbox().toString(),
            "project",
            task.workingDirectory().toString(),
            "classPath",
            String.join(":", classPath(task))));
    Path file = task.scratchDirectory().resolve("request");
    try (OutputStream out = Files.newOutputStream(file)) {
      request.store(out, null);
    }
    return file;
  }

  /**
   * Returns the same jars that the driver has, so that a job which works with the local runner also
   * works on workers.
   */
  private static List<String> classPath(TaskContext task) throws InvalidJobException, IOException {
    List<String> entries = new ArrayList<>();
    task.property(JobJar.KEY)
        .ifPresent(jar -> entries.add(task.workingDirectory().resolve(jar).toString()));
    for (String entry : MapReduceJobType.extraJars(task)) {
      if (entry.endsWith("/*")) {
        PropertyValues.jarsIn(Path.of(entry.substring(0, entry.length() - 1)))
            .forEach(jar -> entries.add(jar.toString()));
      } else {
        entries.add(entry);
      }
    }
    return entries;
  }
}

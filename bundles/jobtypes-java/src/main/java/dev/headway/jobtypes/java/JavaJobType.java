package dev.headway.jobtypes.java;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.JobType;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.DriverCheck;
import dev.headway.jobtypes.kit.HadoopCluster;
import dev.headway.jobtypes.kit.HadoopJvm;
import dev.headway.jobtypes.kit.Jvm;
import dev.headway.jobtypes.kit.PropertyValues;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.osgi.service.component.annotations.Component;

/**
 * Azkaban's types {@code java} and {@code hadoopJava}: a runner instantiates the job's class in a
 * new JVM, and calls its run method.
 */
@Component(immediate = true)
public final class JavaJobType implements JobType {
  private static final String RUNNER = "dev.headway.runners.job.JavaJobRunner";
  private static final String CLASS = "job.class";
  private static final String WITH_HADOOP = "hadoopJava";

  @Override
  public List<JobTypeDescription> types() {
    List<PropertyDescription> properties =
        new ArrayList<>(
            List.of(
                PropertyDescription.required(
                    CLASS, "The class. Its constructor may take the job's name and properties."),
                PropertyDescription.optional(
                    "method.run", "The method that does the work. Default: run"),
                PropertyDescription.optional(
                    "method.cancel", "The method that a kill calls. Default: cancel")));
    properties.addAll(Jvm.PROPERTIES);
    JobTypeDescription plain =
        new JobTypeDescription(
            "java", "Calls a class's run method in a JVM of its own.", properties);
    properties.add(HadoopCluster.INJECT);
    return List.of(
        plain,
        new JobTypeDescription(WITH_HADOOP, "As java, with Hadoop on the class path.", properties));
  }

  @Override
  public List<Command> commands(TaskContext task) throws InvalidJobException, IOException {
    List<String> classPath = new ArrayList<>(ClassPath.of(task));
    classPath.add(Jvm.runnersJar(task).toString());
    List<String> program =
        new ArrayList<>(
            List.of(
                RUNNER,
                task.required(CLASS).strip(),
                task.property("method.run").orElse("run"),
                task.property("method.cancel").orElse("cancel")));
    if (task.type().equals(WITH_HADOOP)) {
      program.add(writeSettings(task).toString());
      List<Command> commands = new ArrayList<>(HadoopJvm.commands(task, classPath, program));
      commands.add(DriverCheck.command(task));
      return commands;
    }
    // Jars that were built for Azkaban expect it to provide log4j. These entries come last, so a
    // job's own log4j and its configuration take precedence.
    classPath.add(Jvm.extract(task, "/reload4j.jar").toString());
    classPath.add(String.valueOf(Jvm.extract(task, "log4j.properties").getParent()));
    List<String> arguments = new ArrayList<>(List.of(Jvm.program(task)));
    arguments.addAll(PropertyValues.words(task.setting("jobtype.global.jvm.args")));
    arguments.addAll(Jvm.options(task, Jvm.DEFAULT_XMS, Jvm.DEFAULT_XMX));
    arguments.addAll(List.of("-cp", String.join(":", classPath)));
    arguments.addAll(program);
    return List.of(Command.of(arguments, Jvm.environment(task)));
  }

  private static Path writeSettings(TaskContext task) throws IOException {
    Properties settings = new Properties();
    settings.putAll(task.settings());
    Path file = task.scratchDirectory().resolve("settings.properties");
    try (OutputStream out = Files.newOutputStream(file)) {
      settings.store(out, null);
    }
    return file;
  }
}

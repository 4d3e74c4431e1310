package dev.headway.jobtypes.java;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.JobType;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.Jvm;
import dev.headway.jobtypes.kit.PropertyValues;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** Azkaban's type {@code javaprocess}: a class with a {@code main} method, in a JVM of its own. */
@Component(immediate = true)
public final class JavaProcessJobType implements JobType {
  private static final String CLASS = "java.class";

  @Override
  public List<JobTypeDescription> types() {
    List<PropertyDescription> properties =
        new ArrayList<>(
            List.of(
                PropertyDescription.required(CLASS, "The class with the main method."),
                PropertyDescription.optional(
                    "main.args", "Its arguments, split at spaces outside quotes.")));
    properties.addAll(Jvm.PROPERTIES);
    return List.of(
        new JobTypeDescription(
            "javaprocess", "Runs a main class in a JVM of its own.", properties));
  }

  @Override
  public List<Command> commands(TaskContext task) throws InvalidJobException, IOException {
    List<String> arguments = new ArrayList<>(List.of(Jvm.program(task)));
    arguments.addAll(Jvm.options(task, Jvm.DEFAULT_XMS, Jvm.DEFAULT_XMX));
    arguments.addAll(List.of("-cp", String.join(":", ClassPath.of(task))));
    arguments.addAll(PropertyValues.words(task.property(CLASS)));
    arguments.addAll(PropertyValues.words(task.property("main.args")));
    return List.of(Command.of(arguments, Jvm.environment(task)));
  }
}

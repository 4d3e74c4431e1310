package dev.headway.jobtypes.mapreduce;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.JobType;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.HadoopCluster;
import dev.headway.jobtypes.kit.HadoopJvm;
import dev.headway.jobtypes.kit.Jvm;
import dev.headway.jobtypes.kit.PropertyValues;
import dev.headway.jobtypes.kit.SiteInstallations;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/**
 * Azkaban's type {@code pig}, which runs a script with the site's Pig or with a Pig among the job's
 * jars.
 */
@Component(immediate = true)
public final class PigJobType implements JobType {
  private static final String SCRIPT = "pig.script";
  private static final String PARAMETER_FILES = "paramfile";
  private static final String IMPORTS = "udf.import.list";
  private static final String JARS = "pig.additional.jars";

  @Override
  public List<JobTypeDescription> types() {
    List<PropertyDescription> properties =
        new ArrayList<>(
            List.of(
                PropertyDescription.required(SCRIPT, "The script's file."),
                PropertyDescription.optional("param.K", "The script's parameter K."),
                PropertyDescription.optional(
                    PARAMETER_FILES, "Files of parameters, with commas between them."),
                PropertyDescription.optional(IMPORTS, "Packages to look for functions in."),
                PropertyDescription.optional(JARS, "Jars to register."),
                PropertyDescription.optional(
                    "use.user.pig.jar", "true takes Pig from the job's classpath."),
                PropertyDescription.optional("debug", "true makes Pig log more."),
                HadoopCluster.INJECT));
    properties.addAll(Jvm.PROPERTIES);
    return Stream.of("pig", "pig-0.11.0", "pig-0.12.0")
        .map(name -> new JobTypeDescription(name, "Runs a script with the site's Pig.", properties))
        .toList();
  }

  @Override
  public List<Command> commands(TaskContext task) throws InvalidJobException, IOException {
    List<String> files = new ArrayList<>(List.of(task.required(SCRIPT).strip()));
    files.addAll(PropertyValues.items(task.property(PARAMETER_FILES)));
    Command check =
        new Command(
            Jvm.runnerCommand(task, "pig.PigScriptCheck", files),
            Jvm.environment(task),
            "check " + String.join(", ", files));
    return Stream.concat(Stream.of(check), pig(task).stream()).toList();
  }

  private static List<Command> pig(TaskContext task) throws InvalidJobException, IOException {
    List<String> arguments = systemProperties(task);
    List<String> classPath = new ArrayList<>(Jvm.classPath(task));
    Optional<Path> home = SiteInstallations.folder(task, "pig.home", "PIG_HOME");
    boolean bringsPig = PropertyValues.isTrue(task.property("use.user.pig.jar"));
    // An Azkaban plugin directory contains Pig's jars but not its script, so Pig's main class is
    // run directly.
    if (bringsPig || (home.isEmpty() && !Jvm.siteClassPath(task).isEmpty())) {
      classPath.addAll(bringsPig ? List.of() : Jvm.siteClassPath(task));
      arguments.add("org.apache.pig.Main");
      arguments.addAll(pigArguments(task));
      return HadoopJvm.commands(task, classPath, arguments);
    }
    arguments.addAll(pigArguments(task));
    Path pig =
        home.isPresent()
            ? SiteInstallations.program(home.get(), "pig")
            : SiteInstallations.onPath(task, "pig")
                .orElseThrow(
                    () ->
                        new InvalidJobException(
                            "Pig is not installed on this worker. Set PIG_HOME, or put pig on the PATH."));
    arguments.add(0, pig.toString());
    Map<String, String> variables = new HashMap<>();
    classPath.addAll(Jvm.siteClassPath(task));
    ListVariables.append(task, variables, "PIG_CLASSPATH", ":", classPath);
    ListVariables.append(
        task,
        variables,
        "PIG_OPTS",
        " ",
        Jvm.forEnvironmentVariable(Jvm.options(task, Jvm.DEFAULT_XMS, "1G")));
    return HadoopCluster.of(task, Map.of()).run(arguments, variables);
  }

  private static List<String> systemProperties(TaskContext task) {
    Map<String, List<Optional<String>>> lists = new LinkedHashMap<>();
    lists.put(IMPORTS, List.of(task.setting(IMPORTS), task.property(IMPORTS)));
    lists.put(
        JARS, List.of(task.setting(JARS), task.property(JARS), task.setting("default." + JARS)));
    List<String> options = new ArrayList<>();
    lists.forEach(
        (key, sources) -> {
          List<String> items =
              sources.stream().flatMap(source -> PropertyValues.items(source).stream()).toList();
          if (!items.isEmpty()) {
            options.add("-D" + key + "=" + String.join(":", items));
          }
        });
    task.property("hadoop.job.ugi").ifPresent(user -> options.add("-Dhadoop.job.ugi=" + user));
    return options;
  }

  private static List<String> pigArguments(TaskContext task) throws InvalidJobException {
    List<String> arguments = new ArrayList<>();
    for (Map.Entry<String, String> parameter : task.propertiesUnder("param.").entrySet()) {
      if (!parameter.getKey().startsWith("override.")) {
        arguments.addAll(
            List.of("-param", PigParameter.of(parameter.getKey(), parameter.getValue())));
      }
    }
    PropertyValues.items(task.property(PARAMETER_FILES))
        .forEach(file -> arguments.addAll(List.of("-param_file", file)));
    if (PropertyValues.isTrue(task.property("debug"))) {
      arguments.addAll(List.of("-debug", "DEBUG"));
    }
    String script = task.required(SCRIPT).strip();
    arguments.add(
        script.contains("://") ? script : PropertyValues.file(task, SCRIPT, script).toString());
    return arguments;
  }
}

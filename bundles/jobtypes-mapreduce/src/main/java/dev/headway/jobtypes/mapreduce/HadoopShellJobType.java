package dev.headway.jobtypes.mapreduce;

import static java.util.Objects.requireNonNull;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.JobType;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.DriverCheck;
import dev.headway.jobtypes.kit.HadoopCluster;
import dev.headway.jobtypes.kit.HadoopCredentials;
import dev.headway.jobtypes.kit.NumberedCommands;
import dev.headway.jobtypes.kit.SiteInstallations;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/**
 * Azkaban's type {@code hadoopShell}: commands that run with Hadoop's programs on the PATH, and
 * with the site's Hadoop configuration and credentials.
 */
@Component(immediate = true)
public final class HadoopShellJobType implements JobType {
  private static final Set<String> PROGRAMS = Set.of("hadoop", "hdfs", "mapred", "yarn");
  private static final String OPTIONS = "hadoop.global.opts";

  @Override
  public List<JobTypeDescription> types() {
    List<PropertyDescription> properties = new ArrayList<>(NumberedCommands.PROPERTIES);
    properties.add(PropertyDescription.optional(OPTIONS, "Added to HADOOP_OPTS."));
    properties.add(HadoopCluster.INJECT);
    return List.of(
        new JobTypeDescription(
            "hadoopShell",
            "As command, with hadoop, hdfs, mapred and yarn on the PATH.",
            properties));
  }

  @Override
  public List<Command> commands(TaskContext task) throws InvalidJobException, IOException {
    List<Command> written = NumberedCommands.of(task);
    for (Command command : written) {
      checkAllowed(task, command.display());
    }
    Map<String, String> variables = new HashMap<>();
    ListVariables.append(
        task,
        variables,
        "HADOOP_OPTS",
        " ",
        Stream.concat(task.setting(OPTIONS).stream(), task.property(OPTIONS).stream()).toList());
    if (SiteInstallations.hadoopHome(task).isEmpty()
        && SiteInstallations.onPath(task, "hadoop").isPresent()) {
      return withHadoopOnPath(task, written, variables);
    }
    Path programs = requireNonNull(SiteInstallations.hadoop(task).getParent());
    variables.put("PATH", programs + task.variable("PATH").map(path -> ":" + path).orElse(""));
    List<Command> commands = new ArrayList<>();
    for (Command command : written) {
      List<String> arguments = new ArrayList<>(command.arguments());
      if (PROGRAMS.contains(arguments.get(0))) {
        arguments.set(0, programs.resolve(arguments.get(0)).toString());
      }
      commands.add(new Command(arguments, variables, command.display()));
    }
    return onCluster(task, commands);
  }

  private static List<Command> onCluster(TaskContext task, List<Command> commands)
      throws InvalidJobException, IOException {
    HadoopCluster cluster = HadoopCluster.of(task, Map.of());
    if (commands.stream().noneMatch(HadoopShellJobType::startsDriver)) {
      return cluster.run(commands);
    }
    Command check = DriverCheck.command(task);
    return cluster.run(
        commands.stream()
            .flatMap(
                command -> startsDriver(command) ? Stream.of(command, check) : Stream.of(command))
            .toList());
  }

  private static boolean startsDriver(Command command) {
    List<String> words = command.arguments();
    return words.size() > 1
        && words.get(0).matches("(?:.*/)?(?:hadoop|yarn)")
        && words.get(1).equals("jar");
  }

  /**
   * Returns the commands for a site whose only Hadoop is a program on the PATH. A vendor's script
   * finds its own configuration, so HADOOP_CONF_DIR is generated only if the site has named that
   * folder. Otherwise it would hide the vendor's.
   */
  private static List<Command> withHadoopOnPath(
      TaskContext task, List<Command> written, Map<String, String> variables)
      throws InvalidJobException, IOException {
    if (SiteInstallations.hadoopConfiguration(task).isPresent()) {
      return onCluster(task, with(variables, written));
    }
    if (!task.propertiesUnder("hadoop-inject.").isEmpty()) {
      throw new InvalidJobException(
          "The hadoop-inject keys cannot reach the hadoop on the PATH. Set HADOOP_CONF_DIR to the folder of its settings, or remove the keys.");
    }
    HadoopCredentials credentials = HadoopCredentials.of(task);
    variables.putAll(credentials.environment());
    return Stream.concat(credentials.login().stream(), with(variables, written).stream()).toList();
  }

  private static List<Command> with(Map<String, String> variables, List<Command> commands) {
    return commands.stream()
        .map(command -> new Command(command.arguments(), variables, command.display()))
        .toList();
  }

  private static void checkAllowed(TaskContext task, String command) throws InvalidJobException {
    if (!matches(task, "command.whitelist.regex", command).orElse(true)) {
      throw new InvalidJobException(
          "The site's command.whitelist.regex does not allow the command: " + command);
    }
    if (matches(task, "command.blacklist.regex", command).orElse(false)) {
      throw new InvalidJobException(
          "The site's command.blacklist.regex forbids the command: " + command);
    }
  }

  private static Optional<Boolean> matches(TaskContext task, String setting, String command)
      throws InvalidJobException {
    try {
      return task.setting(setting)
          .map(
              pattern ->
                  Pattern.compile(pattern, Pattern.DOTALL).matcher(command.strip()).matches());
    } catch (PatternSyntaxException e) {
      throw new InvalidJobException(
          "The site's %s is not a regular expression: %s.".formatted(setting, e.getDescription()));
    }
  }
}

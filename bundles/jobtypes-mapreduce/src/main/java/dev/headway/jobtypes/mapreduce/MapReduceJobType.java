package dev.headway.jobtypes.mapreduce;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.JobType;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.DriverCheck;
import dev.headway.jobtypes.kit.HadoopCluster;
import dev.headway.jobtypes.kit.Jvm;
import dev.headway.jobtypes.kit.PropertyValues;
import dev.headway.jobtypes.kit.SiteInstallations;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;

/**
 * The type {@code mapreduce}, which runs a jar as {@code hadoop jar} does, or runs Hadoop
 * streaming.
 */
@Component(immediate = true)
public final class MapReduceJobType implements JobType {
  private static final String FRAMEWORK = "framework";

  @Override
  public List<JobTypeDescription> types() {
    return List.of(
        new JobTypeDescription(
            "mapreduce",
            "Runs a MapReduce jar, or programs through Hadoop streaming.",
            List.of(
                PropertyDescription.optional(
                    JobJar.KEY, "The jar. A job has either this or a mapper."),
                PropertyDescription.optional(
                    "main.class", "Its main class. Default: the one in its manifest"),
                PropertyDescription.optional(
                    "main.args", "Arguments, split at spaces outside quotes."),
                PropertyDescription.optional(
                    StreamingCommand.MAPPER, "Streaming: the command that maps."),
                PropertyDescription.optional("combiner", "Streaming: the command that combines."),
                PropertyDescription.optional(
                    "reducer", "Streaming: the command that reduces, or NONE."),
                PropertyDescription.optional(
                    "input", "Streaming: what to read, with commas between the paths."),
                PropertyDescription.optional("output", "Streaming: the folder to make."),
                PropertyDescription.optional(
                    "files",
                    "Streaming: files for the tasks, besides those that the commands name."),
                PropertyDescription.optional(
                    FRAMEWORK, "headway, local or yarn. Default: the site's, or else headway"),
                PropertyDescription.optional("conf.K", "Sets Hadoop's setting K."),
                PropertyDescription.optional(
                    "classpath", "More jars for the client, with commas between them."),
                PropertyDescription.optional(
                    "jvm.args",
                    "Options for the client's JVM, which also runs the tasks of a local job."))));
  }

  @Override
  public List<Command> commands(TaskContext task) throws InvalidJobException, IOException {
    if (task.place().isPresent()) {
      return List.of(HeadwayFramework.taskCommand(task, task.place().get()));
    }
    boolean isJar = task.property(JobJar.KEY).isPresent();
    if (isJar == task.property(StreamingCommand.MAPPER).isPresent()) {
      throw new InvalidJobException(
          "A job of type mapreduce needs either the property 'jar' or, for streaming, 'mapper'"
              + (isJar ? ", but not both." : "."));
    }
    // A site's own Hadoop may be too old for Headway's MapReduce client, so Headway's framework is
    // not the default when the site has one.
    HadoopCluster cluster =
        HadoopCluster.of(
            task,
            settings(task),
            SiteInstallations.hadoopHome(task).isPresent() ? "local" : HeadwayFramework.NAME);
    List<String> classPath = extraJars(task);
    List<String> arguments = new ArrayList<>();
    if (isJar) {
      JobJar jar = JobJar.of(task);
      arguments.addAll(jar.arguments());
      arguments.add(0, SiteInstallations.hadoop(task).toString());
      jar.classPath().ifPresent(entry -> classPath.add(0, entry.toString()));
    } else {
      arguments.addAll(StreamingCommand.arguments(task, cluster));
    }
    arguments.addAll(PropertyValues.words(task.property("main.args")));
    Map<String, String> variables = new HashMap<>(SiteInstallations.hadoopArchive(task));
    List<String> options =
        new ArrayList<>(
            Jvm.forEnvironmentVariable(PropertyValues.words(task.property("jvm.args"))));
    if (cluster.framework().equals(HeadwayFramework.NAME)) {
      HeadwayFramework.configureDriver(task, classPath, options, variables);
    }
    ListVariables.append(task, variables, "HADOOP_CLASSPATH", ":", classPath);
    ListVariables.append(task, variables, "HADOOP_CLIENT_OPTS", " ", options);
    Command driver = Command.of(arguments, variables);
    return cluster.run(isJar ? List.of(driver, DriverCheck.command(task)) : List.of(driver));
  }

  static List<String> extraJars(TaskContext task) throws InvalidJobException, IOException {
    List<String> entries =
        new ArrayList<>(task.property("classpath").isPresent() ? Jvm.classPath(task) : List.of());
    entries.addAll(Jvm.siteClassPath(task));
    return entries;
  }

  private static Map<String, String> settings(TaskContext task) throws InvalidJobException {
    Map<String, String> settings = task.propertiesUnder("conf.");
    Optional<String> framework =
        task.property(FRAMEWORK).map(name -> name.toLowerCase(Locale.ROOT));
    if (framework.isEmpty()) {
      return settings;
    }
    if (!List.of(HeadwayFramework.NAME, "local", "yarn").contains(framework.get())) {
      throw new InvalidJobException(
          "'framework' is '%s'. It must be headway, local or yarn.".formatted(framework.get()));
    }
    boolean namesCluster =
        task.properties().keySet().stream().anyMatch(key -> key.contains(".yarn.resourcemanager."));
    if (framework.get().equals("yarn")
        && !namesCluster
        && SiteInstallations.hadoopConfiguration(task).isEmpty()) {
      throw new InvalidJobException(
          "'framework' is yarn, but nothing says where YARN is. Set HADOOP_CONF_DIR to the folder with the cluster's yarn-site.xml.");
    }
    settings.put(HadoopCluster.FRAMEWORK, framework.get());
    return settings;
  }
}

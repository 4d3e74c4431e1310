package dev.headway.jobtypes.kit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.core.jobtype.TaskContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The Hadoop configuration and credentials of one attempt. The configuration is the site's,
 * overridden by the job's. If the site has none, the job uses the local file system and the local
 * job runner.
 *
 * @param configuration the attempt's own {@code HADOOP_CONF_DIR}
 * @param environment the environment variables that the engine's programs need
 * @param framework the value of {@code mapreduce.framework.name}, which decides where MapReduce
 *     jobs run
 * @param resourceManagerCheck the command that waits for YARN before the job starts, if one is
 *     needed
 */
public record HadoopCluster(
    Path configuration,
    Map<String, String> environment,
    HadoopCredentials credentials,
    String framework,
    List<Command> resourceManagerCheck) {
  public static final PropertyDescription INJECT =
      PropertyDescription.optional("hadoop-inject.K", "Sets Hadoop's setting K.");
  public static final String FRAMEWORK = "mapreduce.framework.name";

  private static final String TAGS = "mapreduce.job.tags";

  /**
   * The settings of a job with delegation tokens. It cannot get further tokens, so its first
   * application must not cancel them, and it must do without one for the timeline service.
   */
  private static final Map<String, String> TOKEN_SETTINGS =
      Map.of(
          "mapreduce.job.complete.cancel.delegation.tokens",
          "false",
          "yarn.timeline-service.client.best-effort",
          "true");

  /** The longest tag that YARN takes. */
  private static final int MAX_TAG = 100;

  private static final List<String> TAGGED_KEYS =
      List.of("azkaban.flow.execid", "azkaban.flow.flowid", "azkaban.flow.projectname");

  /**
   * Writes the attempt's Hadoop configuration folder. {@code overrides} take precedence over the
   * job's {@code hadoop-inject} properties.
   */
  public static HadoopCluster of(TaskContext task, Map<String, String> overrides)
      throws InvalidJobException, IOException {
    return of(task, overrides, "local");
  }

  /**
   * Writes the attempt's Hadoop configuration folder, with a default framework that applies if
   * neither the job nor the site sets one.
   */
  public static HadoopCluster of(
      TaskContext task, Map<String, String> overrides, String defaultFramework)
      throws InvalidJobException, IOException {
    HadoopConfigFiles site =
        new HadoopConfigFiles(task, SiteInstallations.hadoopConfiguration(task));
    Map<String, String> settings = identifiers(task);
    settings.putAll(task.propertiesUnder("hadoop-inject."));
    settings.putAll(overrides);
    Optional<String> named =
        Optional.ofNullable(settings.get(FRAMEWORK))
            .or(() -> site.value(FRAMEWORK))
            .map(String::strip);
    if (named.isEmpty() && !defaultFramework.equals("local")) {
      settings.put(FRAMEWORK, defaultFramework);
    }
    String framework = named.orElse(defaultFramework);
    boolean usesYarn = framework.startsWith("yarn");
    if (usesYarn) {
      String tags = tags(task);
      for (String key : List.of(TAGS, "tez.application.tags")) {
        settings.put(
            key,
            Optional.ofNullable(settings.get(key))
                .or(() -> site.value(key))
                .map(own -> own + "," + tags)
                .orElse(tags));
      }
    }
    HadoopCredentials credentials = HadoopCredentials.of(task);
    if (credentials.hasTokens()) {
      TOKEN_SETTINGS.forEach(settings::putIfAbsent);
    }
    Path configuration = configuration(task);
    site.writeTo(configuration, defaults(task, usesYarn), settings);
    Path logging = log4jFile(task);
    if (!Files.exists(logging)) {
      Files.move(
          Jvm.extract(task, "log4j.properties"), logging, StandardCopyOption.REPLACE_EXISTING);
    }

    Map<String, String> environment = new HashMap<>(credentials.environment());
    environment.putAll(Jvm.environment(task));
    environment.put("HADOOP_CONF_DIR", configuration.toString());
    environment.put("JAVA_HOME", task.javaHome().toString());
    SiteInstallations.hadoopHome(task)
        .ifPresent(home -> environment.put("HADOOP_HOME", home.toString()));
    ResourceManagers managers =
        new ResourceManagers(
            key -> Optional.ofNullable(settings.get(key)).or(() -> site.value(key)));
    return new HadoopCluster(
        configuration,
        Map.copyOf(environment),
        credentials,
        framework,
        usesYarn ? resourceManagerCheck(task, managers) : List.of());
  }

  private static List<Command> resourceManagerCheck(TaskContext task, ResourceManagers managers)
      throws InvalidJobException, IOException {
    Path settings = configuration(task).resolve("yarn-site.xml");
    List<String> addresses =
        managers.addresses(!Files.readString(settings, ISO_8859_1).contains("XInclude"));
    if (addresses.isEmpty() || managers.hasConfiguredTimeout()) {
      return List.of();
    }
    List<String> arguments = new ArrayList<>(List.of(settings.toString()));
    arguments.addAll(addresses);
    return List.of(
        new Command(
            Jvm.runnerCommand(task, "yarn.ResourceManagerCheck", arguments),
            Map.of(),
            "wait for a ResourceManager at " + String.join(" or ", addresses)));
  }

  private static Path configuration(TaskContext task) throws IOException {
    return task.scratchDirectory().resolve("hadoop");
  }

  /**
   * Returns the log4j configuration file of Hadoop's client. It exists once {@link #of} has been
   * called.
   */
  static Path log4jFile(TaskContext task) throws IOException {
    return configuration(task).resolve("log4j.properties");
  }

  public boolean usesYarn() {
    return framework.startsWith("yarn");
  }

  /** Returns the settings that let a cluster's operator trace an application back to its run. */
  private static Map<String, String> identifiers(TaskContext task) {
    Map<String, String> identifiers = new TreeMap<>();
    task.propertiesUnder("azkaban.link.")
        .forEach((key, link) -> identifiers.put("azkaban.link." + key, link));
    for (String key : List.of("execid", "flowid", "projectname", "projectversion", "submituser")) {
      task.property("azkaban.flow." + key)
          .ifPresent(value -> identifiers.put("azkaban.flow." + key, value));
    }
    identifiers.put("azkaban.job.id", task.jobName());
    return identifiers;
  }

  /**
   * Returns the comma-separated tags for the attempt's YARN applications. A kill finds the
   * applications by the first tag.
   */
  public static String tags(TaskContext task) {
    List<String> tags = new ArrayList<>(List.of(task.yarnTag()));
    for (String key : TAGGED_KEYS) {
      task.property(key)
          .map(value -> key + ":" + value.replaceAll("[^\\w.:-]", "_"))
          .ifPresent(tag -> tags.add(tag.substring(0, Math.min(tag.length(), MAX_TAG))));
    }
    return String.join(",", tags);
  }

  private static Map<String, String> defaults(TaskContext task, boolean usesYarn)
      throws IOException {
    Map<String, String> defaults = new TreeMap<>();

    if (!usesYarn) {
      // Each attempt gets its own temporary folders. Local jobs that shared them could use each
      // other's files, and a killed job would leave its files behind.
      Path scratch = task.scratchDirectory().resolve("tmp");
      // The shuffle cannot read from a path with characters that a URI would escape. In that case
      // the path relative to the working directory is used, which has no such characters.
      boolean isPlain =
          scratch.toString().equals(scratch.toUri().getRawPath().replaceFirst("/$", ""));
      defaults.put(
          "hadoop.tmp.dir",
          (isPlain ? scratch : task.workingDirectory().relativize(scratch)).toString());
      defaults.put("mapreduce.jobtracker.staging.root.dir", scratch + "/staging");
      defaults.put("mapreduce.client.completion.pollinterval", "100");
      defaults.put("mapreduce.client.progressmonitor.pollinterval", "100");
    }
    return defaults;
  }

  /**
   * Returns the commands that run a program against the cluster: the site's Kerberos login and the
   * ResourceManager check, if needed, and then the program with the cluster's environment plus
   * {@code variables}.
   */
  public List<Command> run(List<String> arguments, Map<String, String> variables) {
    return run(List.of(Command.of(arguments, variables)));
  }

  public List<Command> run(List<Command> commands) {
    List<Command> all = new ArrayList<>(credentials.login());
    all.addAll(resourceManagerCheck);
    for (Command command : commands) {
      Map<String, String> variables = new HashMap<>(environment);
      variables.putAll(command.environment());
      all.add(new Command(command.arguments(), variables, command.display()));
    }
    return all;
  }
}

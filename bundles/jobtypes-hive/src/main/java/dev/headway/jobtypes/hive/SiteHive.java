package dev.headway.jobtypes.hive;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.core.jobtype.TokenService;
import dev.headway.jobtypes.kit.HadoopCluster;
import dev.headway.jobtypes.kit.Jvm;
import dev.headway.jobtypes.kit.PropertyValues;
import dev.headway.jobtypes.kit.SiteInstallations;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs a job with the site's own {@code bin/hive}, which is already configured for the site's
 * metastore and cluster.
 */
final class SiteHive {
  private SiteHive() {}

  static List<Command> commands(TaskContext task, HiveJob job, Path home)
      throws InvalidJobException, IOException {
    List<String> arguments =
        new ArrayList<>(List.of(SiteInstallations.program(home, "hive").toString()));
    Map<String, String> settings = new TreeMap<>();
    if (job.debug()) {
      settings.put("hive.root.logger", "INFO,console");
    }
    settings.putAll(job.settings());
    settings.forEach((key, value) -> arguments.addAll(List.of("--hiveconf", key + "=" + value)));
    job.variables()
        .forEach((key, value) -> arguments.addAll(List.of("--hivevar", key + "=" + value)));
    Path copy = task.scratchDirectory().resolve("script.hql");
    arguments.addAll(List.of("-f", copy.toString()));

    Map<String, String> environment = new HashMap<>(Map.of("HIVE_HOME", home.toString()));
    Optional<Path> configuration = SiteInstallations.folder(task, "hive.conf.dir", "HIVE_CONF_DIR");
    configuration.ifPresent(folder -> environment.put("HIVE_CONF_DIR", folder.toString()));
    List<String> classPath = new ArrayList<>(Jvm.classPath(task));
    classPath.addAll(Jvm.siteClassPath(task));
    environment.put("HADOOP_CLASSPATH", appendToVariable(task, "HADOOP_CLASSPATH", ":", classPath));
    environment.put(
        "HADOOP_CLIENT_OPTS", appendToVariable(task, "HADOOP_CLIENT_OPTS", " ", options(task)));
    List<String> check =
        Jvm.runnerCommand(
            task,
            "hive.HiveScriptCheck",
            List.of(
                job.writeRequest(task, Map.of()).toString(),
                copy.toString(),
                home.resolve("bin").toString(),
                configuration.orElse(home.resolve("conf")).toString()));
    HadoopCluster cluster = HadoopCluster.of(task, Map.of());
    List<Command> commands =
        cluster.run(
            List.of(
                new Command(check, Map.of(), "check " + job.script().name()),
                Command.of(arguments, environment)));
    if (!cluster.credentials().hasTokens()) {
      return commands;
    }
    task.delegationTokens(Set.of(TokenService.HIVE_METASTORE));
    // With HADOOP_PROXY_USER, the client of the metastore ignores its token and tries Kerberos.
    return commands.stream().map(HiveServer::withoutProxyVariable).toList();
  }

  private static List<String> options(TaskContext task) throws InvalidJobException {
    List<String> options =
        new ArrayList<>(PropertyValues.words(task.setting("jobtype.global.jvm.args")));
    options.addAll(PropertyValues.words(task.setting("jobtype.jvm.args")));
    options.addAll(Jvm.options(task, "", ""));
    // If the job sets no heap size, the site's hive-env.sh decides it.
    options.removeAll(List.of("-Xms", "-Xmx"));
    return Jvm.forEnvironmentVariable(options);
  }

  private static String appendToVariable(
      TaskContext task, String variable, String separator, List<String> additions) {
    return Stream.concat(task.variable(variable).stream(), additions.stream())
        .collect(Collectors.joining(separator));
  }
}

package dev.headway.jobtypes.kit;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Builds the commands for a JVM that has Hadoop's client on its class path, after the job's own
 * jars.
 */
public final class HadoopJvm {
  /**
   * A shell command that appends the output of {@code hadoop classpath}, because only the site's
   * script knows where its jars are.
   */
  private static final String WITH_SITE_JARS =
      "jars=$(\"$0\" classpath) && CLASSPATH=$CLASSPATH:$jars exec \"$@\"";

  private HadoopJvm() {}

  /**
   * Returns the commands. {@code program} is any further JVM options, then the main class and its
   * arguments.
   */
  public static List<Command> commands(
      TaskContext task, List<String> classPath, List<String> program)
      throws InvalidJobException, IOException {
    HadoopCluster cluster = HadoopCluster.of(task, Map.of());
    Optional<Path> site = SiteInstallations.hadoopHome(task);
    List<String> entries = new ArrayList<>(List.of(cluster.configuration().toString()));
    entries.addAll(classPath);
    List<String> java = new ArrayList<>(List.of(Jvm.program(task)));
    site.map(home -> home.resolve("lib/native"))
        .filter(Files::isDirectory)
        .ifPresent(folder -> java.add("-Djava.library.path=" + folder));
    java.addAll(PropertyValues.words(task.setting("jobtype.global.jvm.args")));
    java.addAll(PropertyValues.words(task.setting("jobtype.jvm.args")));
    java.addAll(Jvm.options(task, Jvm.DEFAULT_XMS, Jvm.DEFAULT_XMX));
    if (site.isEmpty()) {
      entries.add(task.engine("hadoop").classPath().toString());
      java.addAll(List.of("-cp", String.join(":", entries)));
      java.addAll(program);
      return cluster.run(java, Map.of());
    }
    java.addAll(program);
    List<String> wrapped =
        new ArrayList<>(
            List.of(
                "sh",
                "-c",
                WITH_SITE_JARS,
                SiteInstallations.program(site.get(), "hadoop").toString()));
    wrapped.addAll(java);
    return cluster.run(
        List.of(
            new Command(
                wrapped,
                Map.of("CLASSPATH", String.join(":", entries)),
                Command.of(java, Map.of()).display())));
  }
}

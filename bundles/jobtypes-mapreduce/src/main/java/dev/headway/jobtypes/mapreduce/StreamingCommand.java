package dev.headway.jobtypes.mapreduce;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.HadoopCluster;
import dev.headway.jobtypes.kit.PropertyValues;
import dev.headway.jobtypes.kit.SiteInstallations;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The command line of Hadoop streaming. */
final class StreamingCommand {
  static final String MAPPER = "mapper";
  private static final List<String> STEPS = List.of(MAPPER, "combiner", "reducer");

  private StreamingCommand() {}

  static List<String> arguments(TaskContext task, HadoopCluster cluster)
      throws InvalidJobException, IOException {
    List<String> options = new ArrayList<>();
    if (!task.properties().containsKey("conf.mapreduce.job.name")) {
      options.addAll(List.of("-D", "mapreduce.job.name=" + task.jobName()));
    }
    Set<String> files = files(task, cluster);
    if (!files.isEmpty()) {
      options.addAll(List.of("-files", String.join(",", files)));
    }
    for (String key : List.of("input", "output")) {
      String paths =
          task.property(key)
              .orElseThrow(
                  () ->
                      new InvalidJobException(
                          "A streaming job needs the property '%s'.".formatted(key)));
      // Hadoop splits the list of inputs itself, and does not split at the commas of a glob such as
      // {a,b}.
      options.addAll(List.of("-" + key, paths.replaceAll("\\s*,\\s*", ",")));
    }
    STEPS.forEach(
        step ->
            task.property(step).ifPresent(command -> options.addAll(List.of("-" + step, command))));
    options.addAll(0, program(task));
    return options;
  }

  private static List<String> program(TaskContext task) throws InvalidJobException, IOException {
    Optional<Path> site = SiteInstallations.hadoopHome(task);
    String hadoop = SiteInstallations.hadoop(task).toString();
    if (site.isEmpty()) {
      return List.of(hadoop, "streaming");
    }
    Optional<Path> jar =
        PropertyValues.jarsIn(site.get().resolve("share/hadoop/tools/lib")).stream()
            .filter(file -> String.valueOf(file.getFileName()).startsWith("hadoop-streaming"))
            .findFirst();
    return jar.isPresent()
        ? List.of(hadoop, "jar", jar.get().toString())
        : List.of(SiteInstallations.program(site.get(), "mapred").toString(), "streaming");
  }

  /**
   * Returns the files to send to the tasks. Local tasks run in the working directory, and tasks on
   * Headway's workers have the project's files. Only tasks on YARN need the scripts that the
   * commands name to be sent.
   */
  private static Set<String> files(TaskContext task, HadoopCluster cluster)
      throws InvalidJobException {
    Set<String> files = new LinkedHashSet<>();
    for (String name : PropertyValues.items(task.property("files"))) {
      if (name.contains(":") || name.contains("#")) {
        files.add(name);
      } else {
        Path file = PropertyValues.file(task, "files", name);
        if (!cluster.framework().equals("local")
            || !task.workingDirectory().equals(file.getParent())) {
          files.add(file.toUri().toString());
        }
      }
    }
    if (cluster.usesYarn()) {
      STEPS.stream()
          .flatMap(step -> PropertyValues.words(task.property(step)).stream())
          .map(word -> new File(task.workingDirectory().toFile(), word))
          .filter(File::isFile)
          .forEach(file -> files.add(file.toPath().normalize().toUri().toString()));
    }
    return files;
  }
}

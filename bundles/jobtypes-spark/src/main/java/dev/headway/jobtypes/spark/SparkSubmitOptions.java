package dev.headway.jobtypes.spark;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.HadoopCluster;
import dev.headway.jobtypes.kit.PropertyValues;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Converts job properties to the {@code spark-submit} options that apply to every kind of cluster.
 */
final class SparkSubmitOptions {
  private static final List<PropertyDescription> PLAIN =
      List.of(
          PropertyDescription.optional("name", "The application's name."),
          PropertyDescription.optional(
              "packages", "Maven coordinates of more jars, with commas between them."),
          PropertyDescription.optional(
              "repositories", "More Maven repositories to find packages in."),
          PropertyDescription.optional("driver-memory", "The driver's heap, such as 2g."),
          PropertyDescription.optional(
              "driver-cores", "The driver's cores, in cluster deploy mode."),
          PropertyDescription.optional("driver-java-options", "Options for the driver's JVM."),
          PropertyDescription.optional(
              "driver-library-path", "Folders of native libraries for the driver."),
          PropertyDescription.optional(
              "driver-class-path", "Extra entries for the driver's class path."),
          PropertyDescription.optional("executor-memory", "Each executor's heap, such as 4g."),
          PropertyDescription.optional("executor-cores", "Each executor's cores."),
          PropertyDescription.optional("num-executors", "How many executors to start with."),
          PropertyDescription.optional(
              "queue", "The YARN queue. Default: the site's, or else default"));

  private static final List<PropertyDescription> FILE_LISTS =
      List.of(
          PropertyDescription.optional(
              "jars", "More jars, with commas between them. dir/* means the jars in dir."),
          PropertyDescription.optional("files", "Files for the executors' working directories."),
          PropertyDescription.optional(
              "archives", "Archives to unpack in the executors' working directories."),
          PropertyDescription.optional("py-files", "Files for Python's path: .py, .zip or .egg."));

  /**
   * All the properties that both Spark job types accept, including those that other classes read.
   */
  static final List<PropertyDescription> PROPERTIES =
      Stream.of(
              SparkTarget.PROPERTIES,
              SparkSettings.PROPERTIES,
              FILE_LISTS,
              PLAIN,
              SparkIdentity.PROPERTIES,
              List.of(
                  PropertyDescription.optional("flag.K", "If true, adds the option --K."),
                  PropertyDescription.optional(
                      SiteSpark.VERSION, "Which of the site's installations to use."),
                  HadoopCluster.INJECT))
          .flatMap(List::stream)
          .toList();

  private SparkSubmitOptions() {}

  static List<String> of(TaskContext task) throws InvalidJobException, IOException {
    List<String> options = new ArrayList<>();
    for (PropertyDescription plain : PLAIN) {
      task.property(plain.key())
          .ifPresent(value -> options.addAll(List.of("--" + plain.key(), value)));
    }
    for (PropertyDescription list : FILE_LISTS) {
      List<String> uris = SparkFileUris.list(task, list.key());
      if (!uris.isEmpty()) {
        options.addAll(List.of("--" + list.key(), String.join(",", uris)));
      }
    }
    for (String flag : task.propertiesUnder("flag.").keySet()) {
      if (PropertyValues.isTrue(task.property("flag." + flag))) {
        options.add("--" + flag);
      }
    }
    return options;
  }
}

package dev.headway.jobtypes.mapreduce;

import dev.headway.core.jobtype.TaskContext;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Sets the environment variables in which the scripts of Hadoop and Pig expect a list, such as
 * HADOOP_CLASSPATH.
 */
final class ListVariables {
  private ListVariables() {}

  /**
   * Sets a variable to the value that the job would otherwise have, followed by the given items.
   */
  static void append(
      TaskContext task,
      Map<String, String> variables,
      String name,
      String separator,
      List<String> items) {
    if (!items.isEmpty()) {
      variables.put(
          name,
          Stream.concat(task.variable(name).stream(), items.stream())
              .collect(Collectors.joining(separator)));
    }
  }
}

package dev.headway.tasktracker.attempt;

import dev.headway.core.jobtype.Command;
import dev.headway.core.worker.AttemptId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to stop what an attempt started on a cluster. It needs no job type, which may be gone by
 * then.
 *
 * @param onKill the job type's own commands for that
 * @param yarnTag the tag of its YARN applications, if they have one
 * @param environment the job's variables that say how to reach the cluster
 */
record OutsideWork(
    List<Command> onKill,
    boolean killsYarn,
    @Nullable String yarnTag,
    Map<String, String> environment) {
  private static final List<String> PREFIXES = List.of("HADOOP_", "YARN_", "KRB5", "JAVA_HOME");

  /**
   * It follows from the id alone, so that a retry on any worker knows those of the attempts before
   * it.
   */
  static String yarnTag(AttemptId attempt) {
    return "headway_attempt_" + attempt;
  }

  static Map<String, String> clusterVariables(Map<String, String> environment) {
    Map<String, String> chosen = new HashMap<>();
    environment.forEach(
        (name, value) -> {
          if (name.equals("PATH") || PREFIXES.stream().anyMatch(name::startsWith)) {
            chosen.put(name, value);
          }
        });
    return chosen;
  }
}

package dev.headway.jobtypes.hive;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.JobJvm;
import dev.headway.jobtypes.kit.Jvm;
import dev.headway.jobtypes.kit.PropertyValues;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Builds the command line of the JVM that runs a Hive job on a pinned engine. */
final class RunnerJvm {
  private RunnerJvm() {}

  /**
   * Returns the command line. The job's JVM options come after {@code options}, and therefore
   * override them.
   */
  static List<String> arguments(
      TaskContext task,
      JobJvm jvm,
      List<String> options,
      String defaultXmx,
      List<Path> engine,
      List<String> program)
      throws InvalidJobException, IOException {
    // Jvm.program is not used here, because the engine's Java version was checked only against
    // javaHome.
    List<String> java = new ArrayList<>(List.of(task.javaHome().resolve("bin/java").toString()));
    java.addAll(jvm.options());
    java.addAll(options);
    java.addAll(PropertyValues.words(task.setting("jobtype.global.jvm.args")));
    java.addAll(PropertyValues.words(task.setting("jobtype.jvm.args")));
    java.addAll(Jvm.options(task, Jvm.DEFAULT_XMS, defaultXmx));
    // The engine comes before the job's jars, because a jar of user functions often includes
    // classes of another Hive release.
    List<String> classPath = new ArrayList<>();
    engine.forEach(entry -> classPath.add(entry.toString()));
    classPath.add(jvm.runnersJar().toString());
    classPath.addAll(Jvm.classPath(task));
    classPath.addAll(Jvm.siteClassPath(task));
    java.addAll(List.of("-cp", String.join(":", classPath)));
    java.addAll(program);
    return java;
  }
}

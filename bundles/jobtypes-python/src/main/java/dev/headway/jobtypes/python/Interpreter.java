package dev.headway.jobtypes.python;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The program that starts a job's launcher. */
final class Interpreter {
  static final String KEY = "python";

  private Interpreter() {}

  /** Returns the program's name or path, and refuses one that is known to be missing. */
  static String of(TaskContext task) throws InvalidJobException {
    String given = task.property(KEY).orElse("python3").replace('\0', ' ');
    String program = given.matches("\\d+(\\.\\d+)?") ? "python" + given : given;
    if (!task.runsInContainer() && isMissing(program, task)) {
      throw new InvalidJobException(
          "The worker has no program %s. Install it, or name an interpreter with the key 'python'."
              .formatted(program));
    }
    return program;
  }

  private static boolean isMissing(String program, TaskContext task) {
    Path directory = task.workingDirectory();
    if (program.contains("/")) {
      return Files.notExists(directory.resolve(program));
    }
    // The worker also searches its own PATH, which a type cannot see if the job sets another.
    Optional<String> path = task.variable("PATH");
    return path.isPresent()
        && task.property("env.PATH").isEmpty()
        && Stream.of(path.get().split(":"))
            .noneMatch(folder -> Files.exists(directory.resolve(folder).resolve(program)));
  }
}

package dev.headway.tasktracker.launch;

import dev.headway.core.jobtype.Command;
import dev.headway.internal.log.LogLine;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What an attempt runs, independent of the launcher that runs it.
 *
 * @param metadata one line of text, which the launcher stores for a worker that later adopts the
 *     attempt
 * @param notes lines for the log, before the first command
 * @param setUp the worker's own commands. They run first, outside the attempt's {@link
 *     AttemptConstraints} and without its environment variables
 * @param commands the job's commands, each with all the variables that it gets in addition to the
 *     worker's. No command runs after one that fails
 * @param directory the commands' working directory
 * @param runDirectory the directory that the run's jobs share
 * @param libraries the engines and other files outside the attempt's folders that the commands read
 * @param cache the folder in which the commands keep files for later runs, if they have one
 */
public record AttemptSpec(
    String metadata,
    List<LogLine> notes,
    List<Command> setUp,
    List<Command> commands,
    Path directory,
    Path runDirectory,
    List<Path> libraries,
    Optional<Path> cache) {

  /** Returns this specification with other commands of the worker's own. */
  public AttemptSpec withSetUp(List<Command> others) {
    return new AttemptSpec(
        metadata, notes, others, commands, directory, runDirectory, libraries, cache);
  }
}

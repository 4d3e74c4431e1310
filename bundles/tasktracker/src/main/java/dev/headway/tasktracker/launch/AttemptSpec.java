package dev.headway.tasktracker.launch;

import dev.headway.core.jobtype.Command;
import dev.headway.internal.log.LogLine;
import java.nio.file.Path;
import java.util.List;

/**
 * What an attempt runs, in terms that hold wherever it runs.
 *
 * @param record one line, which the launcher keeps for a worker that adopts the attempt
 * @param notes for the log, before any command
 * @param setUp the worker's own commands. They come first, and run outside the attempt's {@link
 *     Constraints} and without its variables
 * @param commands each with all the variables that it gets besides the worker's. One that fails is
 *     the last
 * @param directory where they start
 * @param runDirectory what the run's jobs share
 */
public record AttemptSpec(
    String record,
    List<LogLine> notes,
    List<Command> setUp,
    List<Command> commands,
    Path directory,
    Path runDirectory) {}

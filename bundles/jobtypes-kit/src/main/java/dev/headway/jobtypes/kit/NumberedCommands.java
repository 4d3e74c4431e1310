package dev.headway.jobtypes.kit;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.core.jobtype.TaskContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads {@code command}, {@code command.1} and so on. */
public final class NumberedCommands {
  public static final List<PropertyDescription> PROPERTIES =
      List.of(
          PropertyDescription.required(
              CommandKeys.FIRST, "A program and its arguments, split at spaces outside quotes."),
          PropertyDescription.optional(
              CommandKeys.FIRST + ".1", "The next command; then command.2, and so on."));

  private NumberedCommands() {}

  /** Returns the job's commands. The log shows each exactly as the job wrote it. */
  public static List<Command> of(TaskContext task) throws InvalidJobException {
    Map<String, String> properties = task.properties();
    CommandKeys keys = CommandKeys.among(properties.keySet());
    keys.unreachable().forEach(key -> task.warn(keys.gapWarning(key)));
    List<Command> commands = new ArrayList<>();
    for (String key : keys.inOrder()) {
      String value = properties.getOrDefault(key, "");
      // A YAML block scalar (after | or >) ends with a line break, which must not become part of
      // the last argument.
      String text = value.endsWith("\n") ? value.stripTrailing() : value;
      CommandLine line = CommandLine.split(text);
      if (line.arguments().isEmpty()) {
        throw new InvalidJobException("'%s' names no program.".formatted(key));
      }
      line.operatorWarning(key).ifPresent(task::warn);
      commands.add(new Command(line.arguments(), Map.of(), text));
    }
    return commands;
  }
}

package dev.headway.jobtypes.shell;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.JobType;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.CommandLine;
import dev.headway.jobtypes.kit.NumberedCommands;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** Azkaban's type {@code command}: programs that start directly, with no shell. */
@Component(immediate = true)
public final class CommandJobType implements JobType {
  static final String NAME = "command";

  @Override
  public List<JobTypeDescription> types() {
    return List.of(
        new JobTypeDescription(
            NAME, "Runs programs one after another, with no shell.", NumberedCommands.PROPERTIES));
  }

  @Override
  public List<Command> commands(TaskContext task) throws InvalidJobException {
    return NumberedCommands.of(task).stream().map(CommandJobType::withoutFinalLineEnd).toList();
  }

  /** YAML ends a value written after | or > with a line end, which is no part of an argument. */
  private static Command withoutFinalLineEnd(Command command) {
    String text = command.display();
    return text.endsWith("\n") && !text.isBlank()
        ? new Command(
            CommandLine.split(text.stripTrailing()).arguments(),
            command.environment(),
            text.stripTrailing())
        : command;
  }
}

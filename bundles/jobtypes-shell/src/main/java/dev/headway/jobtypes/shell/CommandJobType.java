package dev.headway.jobtypes.shell;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.JobType;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.jobtype.TaskContext;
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
    return NumberedCommands.of(task);
  }
}

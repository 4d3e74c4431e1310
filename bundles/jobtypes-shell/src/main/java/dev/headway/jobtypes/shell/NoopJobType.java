package dev.headway.jobtypes.shell;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.JobType;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.jobtype.TaskContext;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** The type {@code noop}. */
@Component(immediate = true)
public final class NoopJobType implements JobType {
  static final String NAME = "noop";

  @Override
  public List<JobTypeDescription> types() {
    return List.of(
        new JobTypeDescription(
            NAME, "Succeeds at once; joins the branches of a flow.", List.of(), true));
  }

  @Override
  public List<Command> commands(TaskContext task) {
    return List.of();
  }
}

package com.example.jobtype;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.JobType;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.core.jobtype.TaskContext;
import java.util.List;
import java.util.Map;
import org.osgi.service.component.annotations.Component;

/** The type {@code hello}. */
@Component(immediate = true)
public final class HelloJobType implements JobType {
  @Override
  public List<JobTypeDescription> types() {
    return List.of(
        new JobTypeDescription(
            "hello",
            "Prints a greeting.",
            List.of(PropertyDescription.optional("name", "Whom to greet. Default: world"))));
  }

  /**
   * Only describes the work. The worker runs it, logs it, kills it, and adopts it after a restart.
   */
  @Override
  public List<Command> commands(TaskContext task) {
    String greeting = "Hello, " + task.property("name").orElse("world") + "!";
    return List.of(Command.of(List.of("printf", "%s\\n", greeting), Map.of()));
  }
}

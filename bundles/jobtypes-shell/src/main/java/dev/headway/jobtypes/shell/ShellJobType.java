package dev.headway.jobtypes.shell;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.JobType;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.core.jobtype.TaskContext;
import java.util.List;
import java.util.Map;
import org.osgi.service.component.annotations.Component;

/**
 * The type {@code shell}. Its script is not substituted, so values reach it only as environment
 * variables and cannot inject code.
 */
@Component(immediate = true)
public final class ShellJobType implements JobType {
  static final String NAME = "shell";
  static final String SCRIPT = "script";

  @Override
  public List<JobTypeDescription> types() {
    return List.of(
        new JobTypeDescription(
            NAME,
            "Runs a script with bash -euo pipefail.",
            List.of(
                new PropertyDescription(
                    SCRIPT, "The script's text. Pass values to it with env.NAME.", true, true))));
  }

  @Override
  public List<Command> commands(TaskContext task) {
    String script = task.required(SCRIPT);
    // The last argument becomes $0, so bash's own messages read "load: line 3: ...".
    List<String> arguments =
        List.of("bash", "-euo", "pipefail", "-c", "--", script, task.jobName());
    return List.of(
        new Command(arguments, Map.of(), "bash -euo pipefail\n" + script.stripTrailing()));
  }
}

package dev.headway.jobtypes.wait;

import static dev.headway.core.jobtype.PropertyDescription.optional;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.Deferral;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.JobType;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.core.project.Finding;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.ProjectValidator;
import dev.headway.jobtypes.kit.EffectiveJobProperties;
import dev.headway.jobtypes.kit.PropertyValues;
import dev.headway.jobtypes.kit.StockJobType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** The type {@code run-flow}. */
@Component(
    immediate = true,
    service = {JobType.class, ProjectValidator.class})
public final class RunFlowJobType extends StockJobType {
  static final String NAME = "run-flow";
  static final String PROJECT = "project";
  static final String FLOW = "flow";
  private static final String CONCURRENCY = "concurrency";

  public RunFlowJobType() {
    super(
        new JobTypeDescription(
            NAME,
            "Starts a run of another flow, waits for it without a slot, and ends as it does.",
            List.of(
                PropertyDescription.required(FLOW, "The flow to run."),
                optional(PROJECT, "The flow's project. Default: this job's"),
                optional("param.K", "The run's flow parameter K."),
                optional(
                    CONCURRENCY,
                    "If the flow is already running: queue waits for that run, and ignore runs alongside it. Default: queue"),
                optional(
                    "timeout",
                    "How long to wait before the run is killed and the job fails. Default: no limit")),
            true,
            true));
  }

  @Override
  public List<Command> commands(TaskContext task) throws InvalidJobException {
    task.defer(
        new Deferral.FlowCall(
            task.property(PROJECT).orElse(""),
            task.required(FLOW).strip(),
            PropertyValues.parameters(task),
            runsAlongside(task.property(CONCURRENCY).orElse("queue"))));
    return List.of();
  }

  private static boolean runsAlongside(String concurrency) throws InvalidJobException {
    if (!concurrency.matches("(?i)queue|ignore")) {
      throw new InvalidJobException(
          "'concurrency' is '%s'. Write queue or ignore.".formatted(concurrency));
    }
    return concurrency.equalsIgnoreCase("ignore");
  }

  @Override
  public List<Finding> validate(ProjectDefinition project) {
    return Stream.concat(super.validate(project).stream(), CallGraph.circles(project).stream())
        .toList();
  }

  @Override
  protected Stream<Optional<Finding>> check(EffectiveJobProperties job, ProjectDefinition project) {
    return Stream.of(
        job.checkValue(CONCURRENCY, RunFlowJobType::runsAlongside),
        job.checkValue(
            FLOW,
            flow -> {
              if (job.find(PROJECT).isEmpty() && project.runnableFlow(flow).isEmpty()) {
                throw new InvalidJobException(
                    "'flow' is '%s', which this project does not have. Its flows: %s. For a flow of another project, set 'project'."
                        .formatted(
                            flow,
                            project.runnableFlows().stream()
                                .limit(20)
                                .collect(Collectors.joining(", "))));
              }
            }));
  }
}

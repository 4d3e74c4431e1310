package dev.headway.jobtypes.kit;

import dev.headway.core.jobtype.JobType;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.project.Finding;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.ProjectValidator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A job type with one description, which also checks its jobs when a project is uploaded. */
public abstract class StockJobType implements JobType, ProjectValidator {
  private final JobTypeDescription description;

  protected StockJobType(JobTypeDescription description) {
    this.description = description;
  }

  /** Returns the problems that the project's files show in one job of this type. */
  protected abstract Stream<Optional<Finding>> check(
      EffectiveJobProperties job, ProjectDefinition project);

  @Override
  public final List<JobTypeDescription> types() {
    return List.of(description);
  }

  @Override
  public final Optional<JobTypeDescription> jobType() {
    return Optional.of(description);
  }

  @Override
  public List<Finding> validate(ProjectDefinition project) {
    if (project.nodes().stream().noneMatch(node -> node.type().equals(description.name()))) {
      return List.of();
    }
    return EffectiveJobProperties.of(project, Set.of(description.name())).stream()
        .flatMap(job -> Stream.concat(check(job, project), Stream.of(checkForeach(job))))
        .flatMap(Optional::stream)
        .distinct()
        .toList();
  }

  private Optional<Finding> checkForeach(EffectiveJobProperties job) {
    return job.find("headway.foreach")
        .or(() -> job.find("headway.foreach.glob"))
        .filter(any -> description.isInstant())
        .map(
            foreach ->
                Finding.error(
                    foreach.origin(),
                    "A job of type %s cannot be split by headway.foreach. Write one job for each item."
                        .formatted(description.name())));
  }
}

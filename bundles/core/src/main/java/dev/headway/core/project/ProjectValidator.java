package dev.headway.core.project;

import dev.headway.core.jobtype.JobTypeDescription;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * An OSGi service that checks every project that is uploaded or validated. A finding that is an
 * error causes the project to be rejected.
 */
@ConsumerType
public interface ProjectValidator {
  /**
   * Returns the problems in a project. It is called only if the project's files could be parsed.
   */
  List<Finding> validate(ProjectDefinition project);

  /**
   * Returns the problems in a project. Override this method if the validator also needs the
   * project's files. By default it calls {@link #validate(ProjectDefinition)}.
   *
   * @param archive the project's zip, which is only guaranteed to exist during this call
   */
  default List<Finding> validate(ProjectDefinition project, Path archive) {
    return validate(project);
  }

  /**
   * Returns the job type whose rules this validator checks, if it is for one. The validator is then
   * called only while a worker offers exactly that description, so it does not judge the jobs of
   * another bundle's type of the same name.
   */
  default Optional<JobTypeDescription> jobType() {
    return Optional.empty();
  }
}

package dev.headway.core.project;

import java.nio.file.Path;
import java.util.List;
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
}

package dev.headway.core.jobtype;

import java.io.IOException;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * An OSGi service that implements one or more values of a job's {@code type} property. A job type
 * only describes the processes to run; the worker starts, supervises and kills them.
 *
 * <p>Implementations must be thread-safe.
 */
@ConsumerType
public interface JobType {
  /**
   * Returns the types that this service implements. The result must not change while the service is
   * registered.
   */
  List<JobTypeDescription> types();

  /**
   * Returns the commands that make up one attempt of a task. The worker runs them in order, and
   * stops at the first that fails. If the list is empty, the attempt succeeds immediately.
   *
   * <p>After a crash this method may be called again for the same attempt, so it must not do any of
   * the job's work itself. If it throws, or does not return within the worker's time limit for job
   * types, the attempt fails.
   *
   * @param task the attempt's properties, and the services that the worker offers to job types
   * @throws InvalidJobException if the job's properties are invalid. The attempt fails with the
   *     exception's message
   * @throws IOException if a file that the commands need cannot be read or written
   */
  List<Command> commands(TaskContext task) throws InvalidJobException, IOException;
}

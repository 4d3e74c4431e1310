package dev.headway.core.trigger;

import dev.headway.core.run.Occasion;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * An OSGi service that checks whether something that a schedule's tick waits for, such as input
 * data, is ready. It is polled, so its methods must return quickly.
 */
@ConsumerType
public interface TriggerCondition {
  /**
   * The condition to evaluate for one tick.
   *
   * @param projectId the id of the schedule's project
   * @param flow the name of the scheduled flow
   * @param occasion the logical time and the interval of the run that the tick would start
   * @param parameters the condition's parameters, after substitution
   */
  record Question(long projectId, String flow, Occasion occasion, Map<String, String> parameters) {}

  /** Returns the {@code type} by which a schedule refers to this condition. */
  String type();

  /**
   * Returns the names of the required parameters. A schedule that lacks one of them is rejected.
   */
  Set<String> requiredParameters();

  /**
   * Validates the parameters, which are as written, before substitution. If the condition could
   * never be met with them, throw an unchecked exception, whose message is shown to the user. By
   * default all parameters are accepted.
   */
  default void check(String flow, Map<String, String> parameters) {}

  /**
   * Evaluates the condition. Returns empty if it is met. Otherwise returns a description of what is
   * still missing, which is shown to users after the words "Waiting for".
   */
  Optional<String> missing(Question question) throws IOException;
}

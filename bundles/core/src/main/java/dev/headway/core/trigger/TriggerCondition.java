package dev.headway.core.trigger;

import dev.headway.core.run.Occasion;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A service that says whether the data that a tick waits for is there. It is asked again and again,
 * so it must be quick.
 */
@ConsumerType
public interface TriggerCondition {
  /**
   * What is asked about.
   *
   * @param parameters after substitution
   * @param occasion that of the run which the tick would start
   */
  record Question(long projectId, String flow, Occasion occasion, Map<String, String> parameters) {}

  /** The {@code type} by which a schedule names it. */
  String type();

  /** The parameters without which a schedule is refused. */
  Set<String> requiredParameters();

  /**
   * Refuses parameters with which it could never be met. They are as written, before substitution.
   */
  default void check(String flow, Map<String, String> parameters) {}

  /** What is still missing, to follow "Waiting for". Empty once nothing is. */
  Optional<String> missing(Question question) throws IOException;
}

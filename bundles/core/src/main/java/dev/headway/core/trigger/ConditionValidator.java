package dev.headway.core.trigger;

import dev.headway.core.project.ProjectDefinition;
import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;

/** A service that Headway offers, with which a job type checks a condition at upload. */
@ProviderType
public interface ConditionValidator {
  /**
   * Why a condition could never be met.
   *
   * @param parameter the name of the invalid parameter, or the empty string
   */
  record Fault(String parameter, String message) {}

  /**
   * Returns the faults that a condition has whatever its references turn out to be.
   *
   * @param project the project that has the condition
   * @param parameters the condition's parameters, before substitution
   */
  List<Fault> faultsAsWritten(
      ProjectDefinition project, String type, Map<String, String> parameters);
}

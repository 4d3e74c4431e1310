package dev.headway.internal.run;

import dev.headway.core.project.FlowDefinition;
import dev.headway.core.run.Occasion;
import org.osgi.annotation.versioning.ProviderType;

/** Checks the parameters that a run is given against those that its flow declares. */
@ProviderType
public interface ParameterChecker {

  /**
   * Refuses parameters that are missing, undeclared or not of their type. Expressions are evaluated
   * for the occasion. A flow with no declarations takes any parameters.
   *
   * @return the options to store, in which the secret parameters are marked as such
   */
  RunOptions check(FlowDefinition flow, RunOptions options, Occasion occasion);
}

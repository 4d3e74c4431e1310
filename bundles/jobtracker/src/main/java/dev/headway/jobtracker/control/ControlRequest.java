package dev.headway.jobtracker.control;

import dev.headway.internal.run.RetryOptions;
import dev.headway.jobtracker.graph.RunGraph;
import java.util.Optional;

/**
 * Who asks for a control, and on what terms.
 *
 * @param latest the graph of the project's latest version, if the run is to move to that
 */
public record ControlRequest(
    long runId, String user, Optional<RunGraph> latest, RetryOptions.MissingFiles missingFiles) {

  /** On the default terms. */
  public ControlRequest(long runId, String user) {
    this(runId, user, Optional.empty(), RetryOptions.DEFAULT.missingFiles());
  }
}

package dev.headway.jobtracker.control;

import dev.headway.internal.run.RetryOptions;
import dev.headway.jobtracker.graph.RunGraph;
import java.util.Optional;

/**
 * The user who requests a control, and the options of the request.
 *
 * @param latest the graph of the project's latest version, if the run is to move to that version
 */
public record ControlRequest(
    long runId, String user, Optional<RunGraph> latest, RetryOptions.MissingFiles missingFiles) {}

package dev.headway.jobtracker;

import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.graph.RunGraph;
import java.util.List;

/**
 * A request for a run that has passed its checks.
 *
 * @param options the options to store with the run
 * @param warnings about options that have no effect
 */
record CheckedRequest(RunGraph graph, RunOptions options, List<String> warnings) {}

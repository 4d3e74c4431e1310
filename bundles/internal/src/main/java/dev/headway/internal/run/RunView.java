package dev.headway.internal.run;

import dev.headway.core.project.ProjectVersion;
import java.util.Map;

/**
 * A run as a client sees it.
 *
 * @param flow the top flow, whose status and times are the run's
 * @param flowSettings what the flow's files say about the flow as a whole, such as whom to mail
 */
public record RunView(
    RunSummary summary,
    ProjectVersion project,
    FlowRetry retry,
    Map<String, String> flowSettings,
    NodeView flow) {}

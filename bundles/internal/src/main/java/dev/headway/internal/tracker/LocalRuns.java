package dev.headway.internal.tracker;

import dev.headway.core.run.Occasion;
import dev.headway.internal.project.Project;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.worker.Action;
import org.osgi.annotation.versioning.ProviderType;

/** The JobTracker's operations that only the local commands use. */
@ProviderType
public interface LocalRuns {

  /** A run that a local command asks for, of a flow in the project's latest version. */
  record Request(
      Project project, String flow, RunOptions options, String user, Occasion occasion) {}

  /** Starts a run, after checking it strictly, and returns its id. */
  long submit(Request request, Resumption resumption);

  /**
   * Returns what a worker would be sent for the first attempt at a job. It stores nothing and
   * starts nothing.
   */
  Action.Launch draftLaunch(Request request, Resumption resumption, String nestedId);
}

package dev.headway.internal.tracker;

import dev.headway.core.RefusedException;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.run.Occasion;
import dev.headway.internal.project.AttemptProperties;
import dev.headway.internal.project.Project;
import dev.headway.internal.run.JobControl;
import dev.headway.internal.run.PlanView;
import dev.headway.internal.run.RetryOptions;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunEvent;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.RunQuery;
import dev.headway.internal.run.RunSummary;
import dev.headway.internal.run.RunView;
import dev.headway.internal.run.Strictness;
import dev.headway.internal.run.WorkerView;
import dev.headway.internal.trigger.Firing;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The JobTracker's operations for clients. A change is on disk when its call returns, and a request
 * that cannot be met throws {@link RefusedException}.
 */
@ProviderType
public interface JobSubmissionProtocol {
  /**
   * A run that was accepted.
   *
   * @param warnings about options that have no effect
   */
  record Submitted(long runId, List<String> warnings) {}

  /** A subscription to run events. Closing it unsubscribes. */
  interface Subscription extends AutoCloseable {
    @Override
    void close();
  }

  /** Starts a run of a flow in the latest version of a project. */
  Submitted submit(Project project, String flow, RunOptions options, String user);

  /**
   * Starts a run of a flow in the latest version of a project, for the logical time of the
   * occasion.
   */
  Submitted submit(
      Project project,
      String flow,
      RunOptions options,
      String user,
      Occasion occasion,
      Strictness strictness);

  default Submitted submit(
      Project project, String flow, RunOptions options, String user, Occasion occasion) {
    return submit(project, flow, options, user, occasion, Strictness.LENIENT);
  }

  /**
   * Validates options without starting a run. Refuses options with which no run of the flow could
   * start, and returns warnings about the rest. The options may be a part of a request, so the
   * flow's declared parameters are left to {@link #checkParameters}.
   */
  List<String> check(Project project, String flow, RunOptions options, Strictness strictness);

  default List<String> check(Project project, String flow, RunOptions options) {
    return check(project, flow, options, Strictness.LENIENT);
  }

  /**
   * Refuses parameters that do not fit a flow's declarations, as they would be for a run that
   * started now. Returns the options to store.
   */
  RunOptions checkParameters(FlowDefinition flow, RunOptions options);

  /**
   * Starts runs in one transaction. For each firing, in order, returns the reason if it was
   * refused.
   */
  List<Optional<String>> fire(List<Firing> firings);

  /** Applies a control to a run. RETRY also restarts a run that has ended, unless it succeeded. */
  void control(long runId, RunControl control, RetryOptions options, String user);

  default void control(long runId, RunControl control, String user) {
    control(runId, control, RetryOptions.DEFAULT, user);
  }

  /** Applies a control to one job. RERUN and SUCCEED also restart a run that has ended. */
  void control(long runId, String nestedId, JobControl control, RetryOptions options, String user);

  /** Whether runs may begin. While they may not, they are accepted and wait. */
  boolean isAdmitting();

  void setAdmitting(boolean admitting);

  RunSummary summary(long runId);

  /** Lists the matching runs, newest first. */
  List<RunSummary> runs(RunQuery query, int skip, int limit);

  long count(RunQuery query);

  /** The run with all its nodes. */
  RunView run(long runId);

  /** Returns the run with only the nodes updated after a time, and the flows that contain them. */
  RunView changes(long runId, long since);

  /** The ids of a flow's unfinished runs, oldest first. */
  List<Long> unfinishedRuns(Project project, String flow);

  /** Returns the properties of an attempt, or of the job's latest attempt if none is given. */
  AttemptProperties properties(long runId, String nestedId, OptionalInt attempt);

  /** Returns all of a job's plans, oldest first. */
  List<PlanView> plans(long runId, String nestedId);

  /**
   * Stores a plan with its files, and returns the hash by which a job's {@code headway.plan} can
   * name it.
   */
  String storeParcel(Path zip) throws IOException;

  /** Returns the workers that have sent a heartbeat and have not been declared lost. */
  List<WorkerView> workers();

  /** Returns the job types that the workers offer. Workers may describe one name differently. */
  default List<JobTypeDescription> jobTypes() {
    return workers().stream()
        .filter(WorkerView::isInService)
        .flatMap(worker -> worker.jobTypes().stream())
        .distinct()
        .toList();
  }

  /** Whether changes can be stored at present. */
  boolean isStoreUp();

  /** Notifies the listener of each change once it is stored. The listener must not block. */
  Subscription subscribe(Consumer<RunEvent> listener);
}

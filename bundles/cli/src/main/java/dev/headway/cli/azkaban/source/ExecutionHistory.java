package dev.headway.cli.azkaban.source;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The executions of one flow in Azkaban, fetched only as far back as they are needed. They are the
 * only evidence of when a schedule really fires.
 */
public final class ExecutionHistory {
  /** How late Azkaban may submit a run. It checks its schedules once a minute by default. */
  public static final long MAX_LAG_MILLIS = Duration.ofMinutes(10).toMillis();

  private static final int PAGE_SIZE = 200;

  private final AzkabanProject project;
  private final String flow;
  private final List<AzkabanJson> newestFirst = new ArrayList<>();
  private boolean isComplete;

  public ExecutionHistory(AzkabanProject project, String flow) {
    this.project = project;
    this.flow = flow;
  }

  /** Whether the user submitted a run at a due time, or within the lag after it. */
  public boolean hasRunAt(long due, String user) throws IOException, InterruptedException {
    return backTo(due)
        .anyMatch(
            run ->
                run.text("submitUser").equals(user)
                    && run.number("submitTime") >= due
                    && run.number("submitTime") <= due + MAX_LAG_MILLIS);
  }

  /**
   * Whether an earlier run was unfinished at a time, in which case Azkaban skips a schedule's run.
   */
  public boolean wasRunningAt(long time) throws IOException, InterruptedException {
    return backTo(time)
        .anyMatch(
            run ->
                run.number("submitTime") < time
                    && (run.number("endTime") < 0 || run.number("endTime") >= time));
  }

  private Stream<AzkabanJson> backTo(long time) throws IOException, InterruptedException {
    while (!isComplete && newestFirst.stream().noneMatch(run -> run.number("submitTime") < time)) {
      AzkabanJson reply =
          project.query(
              "fetchFlowExecutions",
              Map.of(
                  "flow",
                  flow,
                  "start",
                  Integer.toString(newestFirst.size()),
                  "length",
                  Integer.toString(PAGE_SIZE)));
      boolean hasGrown = newestFirst.addAll(reply.list("executions"));
      isComplete = !hasGrown || newestFirst.size() >= reply.number("total");
    }
    return newestFirst.stream();
  }
}

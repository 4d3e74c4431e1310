package dev.headway.web.rest;

import static java.util.Objects.requireNonNull;

import dev.headway.api.json.Json;
import dev.headway.api.run.JobChange;
import dev.headway.api.run.RunChange;
import dev.headway.application.RunEventQueue;
import dev.headway.application.RunService;
import dev.headway.http.EventStream;
import dev.headway.internal.run.RunEvent;
import dev.headway.web.rest.route.Invocation;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sends the changes to runs as they happen. */
final class ChangeFeed implements EventStream.Source {
  private final RunService runs;
  private final Invocation invocation;
  private final LiveRoutes.EventFilter filter;

  /** Whether the stream begins with the status of the filter's run, and ends when that run ends. */
  private final boolean spansRun;

  private @Nullable RunEventQueue eventQueue;
  private boolean hasBegun;

  ChangeFeed(
      RunService runs, Invocation invocation, LiveRoutes.EventFilter filter, boolean spansRun) {
    this.runs = runs;
    this.invocation = invocation;
    this.filter = filter;
    this.spansRun = spansRun;
  }

  @Override
  public void open(Runnable onChange) {
    eventQueue = runs.watch(filter.run(), onChange);
  }

  @Override
  public EventStream.State sendTo(EventStream stream) {
    RunEventQueue changes = requireNonNull(eventQueue);
    List<RunEvent> events =
        spansRun && !hasBegun ? status() : changes.next(invocation.currentCaller());
    hasBegun = true;
    for (RunEvent event : events) {
      if (event instanceof RunEvent.JobChanged job && !filter.isBrief().orElse(false)) {
        stream.send(
            "job",
            Optional.empty(),
            Json.write(
                new JobChange(
                    job.runId(),
                    job.nestedId(),
                    job.status(),
                    job.attempt(),
                    Optional.ofNullable(job.reason()))));
      } else if (event instanceof RunEvent.RunChanged run) {
        stream.send("run", Optional.empty(), Json.write(new RunChange(run.runId(), run.status())));
        if (spansRun && run.status().isFinal()) {
          return EventStream.State.END;
        }
      }
    }
    return changes.hasMore() ? EventStream.State.MORE : EventStream.State.NONE_YET;
  }

  /**
   * The status is read after the subscription has started, so that no change is missed in between.
   */
  private List<RunEvent> status() {
    long id = filter.run().orElseThrow();
    return List.of(
        new RunEvent.RunChanged(id, runs.summary(invocation.caller(), id).run().status()));
  }

  @Override
  public void close() {
    if (eventQueue != null) {
      eventQueue.close();
    }
  }
}

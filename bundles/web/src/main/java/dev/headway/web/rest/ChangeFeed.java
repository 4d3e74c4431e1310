package dev.headway.web.rest;

import static java.util.Objects.requireNonNull;

import dev.headway.core.run.RunEvent;
import dev.headway.web.action.Runs;
import dev.headway.web.action.Watch;
import dev.headway.web.http.EventStream;
import dev.headway.web.rest.json.Json;
import dev.headway.web.rest.route.Invocation;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sends the changes to runs as they happen. */
final class ChangeFeed implements EventStream.Source {
  private final Runs runs;
  private final Invocation call;
  private final LiveRoutes.EventFilter filter;

  /** Whether it begins with the status of the filter's run, and ends with that run. */
  private final boolean spansRun;

  private @Nullable Watch watch;
  private boolean hasBegun;

  ChangeFeed(Runs runs, Invocation call, LiveRoutes.EventFilter filter, boolean spansRun) {
    this.runs = runs;
    this.call = call;
    this.filter = filter;
    this.spansRun = spansRun;
  }

  @Override
  public void open(Runnable onNews) {
    watch = runs.watch(filter.run(), onNews);
  }

  @Override
  public EventStream.Rest sendTo(EventStream stream) {
    Watch changes = requireNonNull(watch);
    List<RunEvent> events = spansRun && !hasBegun ? status() : changes.next(call.present());
    hasBegun = true;
    for (RunEvent event : events) {
      if (event instanceof RunEvent.JobChanged job && !filter.isBrief().orElse(false)) {
        stream.send(
            "job",
            Optional.empty(),
            Json.write(
                new LiveRoutes.JobChange(
                    job.runId(),
                    job.nestedId(),
                    job.status(),
                    job.attempt(),
                    Optional.ofNullable(job.reason()))));
      } else if (event instanceof RunEvent.RunChanged run) {
        stream.send(
            "run",
            Optional.empty(),
            Json.write(new LiveRoutes.RunChange(run.runId(), run.status())));
        if (spansRun && run.status().isFinal()) {
          return EventStream.Rest.END;
        }
      }
    }
    return changes.hasMore() ? EventStream.Rest.MORE : EventStream.Rest.NONE_YET;
  }

  /** Read after the watch has started, so that no change falls between them. */
  private List<RunEvent> status() {
    long id = filter.run().orElseThrow();
    return List.of(new RunEvent.RunChanged(id, runs.summary(call.caller(), id).run().status()));
  }

  @Override
  public void close() {
    if (watch != null) {
      watch.close();
    }
  }
}

package dev.headway.web.rest;

import dev.headway.api.json.Description;
import dev.headway.api.json.None;
import dev.headway.api.run.JobChange;
import dev.headway.api.run.LogPiece;
import dev.headway.api.run.RunChange;
import dev.headway.application.LogService;
import dev.headway.application.RunService;
import dev.headway.web.rest.route.Routes;
import java.util.Map;
import java.util.Optional;

/** The routes that stream changes and logs as server-sent events. */
record LiveRoutes(RunService runs, LogService logs) {

  record EventFilter(
      @Description("Sends only this run's events, and continues after the run has ended.")
          Optional<Long> run,
      @Description("True to leave out the job events.") Optional<Boolean> isBrief) {}

  static final String WITH_CHANGES =
      "True to send a change event whenever the run or one of its jobs has changed, which saves a second stream.";

  record RunLogStart(
      @Description(LogRoutes.OFFSET) Optional<Long> offset,
      @Description(WITH_CHANGES) Optional<Boolean> withChanges) {}

  record TaskLogStart(
      @Description("The attempt of the task.") int attempt,
      @Description(LogRoutes.OFFSET) Optional<Long> offset,
      @Description(WITH_CHANGES) Optional<Boolean> withChanges) {}

  record JobLogStart(
      @Description("Follows only this attempt. Default: the latest attempt, and any later ones.")
          Optional<Integer> attempt,
      @Description(LogRoutes.OFFSET) Optional<Long> offset,
      @Description(WITH_CHANGES) Optional<Boolean> withChanges) {}

  void addTo(Routes routes) {
    Map<String, Class<?>> changes = Map.of("run", RunChange.class, "job", JobChange.class);
    Map<String, Class<?>> log =
        Map.of("log", LogPiece.class, "end", LogFeed.LogEnd.class, "change", None.class);
    routes
        .add(
            "GET /events",
            "watchRuns",
            "The changes to the runs that the caller may read, from now on.")
        .taking(EventFilter.class)
        .streams(changes, (invocation, filter) -> new ChangeFeed(runs, invocation, filter, false));
    routes
        .add(
            "GET /runs/{run}/events",
            "watchRun",
            "A run's status, and then its changes until it ends. Needs READ.")
        .streams(
            changes,
            (invocation, none) -> {
              long runId = runs.summary(invocation.caller(), invocation.run()).run().id();
              return new ChangeFeed(
                  runs, invocation, new EventFilter(Optional.of(runId), Optional.empty()), true);
            });
    routes
        .add(
            "GET /runs/{run}/log/stream",
            "followRunLog",
            "The run's own log, until the run ends. Last-Event-ID resumes it. Needs READ.")
        .taking(RunLogStart.class)
        .streams(
            log,
            (invocation, start) ->
                new LogFeed(
                    runs,
                    logs,
                    invocation,
                    Optional.empty(),
                    start.offset().orElse(0L),
                    start.withChanges().orElse(false)));
    routes
        .add(
            "GET /runs/{run}/jobs/{job}/log/stream",
            "followJobLog",
            "A job's log, until the job ends. Last-Event-ID resumes it. Needs READ.")
        .taking(JobLogStart.class)
        .streams(
            log,
            (invocation, start) ->
                new LogFeed(
                    runs,
                    logs,
                    invocation,
                    start.attempt(),
                    start.offset().orElse(0L),
                    start.withChanges().orElse(false)));
    routes
        .add(
            "GET /runs/{run}/jobs/{job}/tasks/{task}/log/stream",
            "followTaskLog",
            "A task's log, until its job ends. Last-Event-ID resumes it. Needs READ.")
        .taking(TaskLogStart.class)
        .streams(
            log,
            (invocation, start) ->
                new LogFeed(
                    runs,
                    logs,
                    invocation,
                    Optional.of(start.attempt()),
                    start.offset().orElse(0L),
                    start.withChanges().orElse(false)));
  }
}

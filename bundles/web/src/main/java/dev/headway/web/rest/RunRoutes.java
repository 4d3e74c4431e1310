package dev.headway.web.rest;

import dev.headway.core.run.Control;
import dev.headway.core.run.JobControl;
import dev.headway.core.run.JobSubmissionProtocol;
import dev.headway.core.run.LogPage;
import dev.headway.core.run.RunQuery;
import dev.headway.core.run.Status;
import dev.headway.web.action.Runs;
import dev.headway.web.rest.json.About;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.Page;
import dev.headway.web.rest.route.Routes;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Starting, reading and steering runs. */
record RunRoutes(Runs runs) {
  static final String OFFSET = "In bytes. Default: 0.";
  static final String LENGTH = "In bytes; no more than 4 MB are given. Default: 1 MB.";
  static final int USUAL_LENGTH = 1 << 20;

  record Submission(long id, List<String> warnings) {}

  record RunFilter(
      Optional<String> project,
      Optional<String> flow,
      Optional<List<Status>> status,
      Optional<String> user,
      @About(Page.AFTER) Optional<String> after,
      @About(Page.LIMIT) Optional<Integer> limit) {}

  record RunLogRange(
      @About(OFFSET) Optional<Long> offset, @About(LENGTH) Optional<Integer> length) {}

  record JobLogRange(
      @About("Default: the latest.") Optional<Integer> attempt,
      @About(OFFSET) Optional<Long> offset,
      @About(LENGTH) Optional<Integer> length) {}

  record LogJson(
      long offset, @About("The offset to ask for next. Logs only grow.") long next, String text) {
    static LogJson of(LogPage page) {
      return new LogJson(page.offset(), page.offset() + page.length(), page.text());
    }
  }

  void addTo(Routes routes) {
    routes
        .add(
            "POST /projects/{project}/flows/{flow}/runs",
            "submit",
            "Starts a run of the latest version. Needs EXECUTE.")
        .taking(OptionsJson.class)
        .creates(
            Submission.class,
            (call, options) -> {
              JobSubmissionProtocol.Submitted run =
                  runs.submit(
                      call.caller(),
                      call.project(),
                      call.text("flow"),
                      options.toOptions(),
                      options.logicalTime());
              return new Submission(run.runId(), run.warnings());
            });
    routes
        .add("GET /runs", "listRuns", "The runs that the caller may read, newest first.")
        .taking(RunFilter.class)
        .lists(RunJson.class, this::list);
    routes
        .add("GET /runs/{run}", "getRun", "A run, with its options and all its nodes. Needs READ.")
        .answers(RunJson.class, (call, none) -> RunJson.of(runs.get(call.caller(), call.run())));
    routes
        .add(
            "GET /runs/{run}/log",
            "getRunLog",
            "Part of the run's own log, which says what became of each job. Needs READ.")
        .taking(RunLogRange.class)
        .answers(
            LogJson.class,
            (call, range) ->
                log(
                    call,
                    Optional.empty(),
                    new JobLogRange(Optional.empty(), range.offset(), range.length())));
    routes
        .add(
            "GET /runs/{run}/jobs/{job}/log",
            "getJobLog",
            "Part of the log of a job, which is named by its nested id. Needs READ.")
        .taking(JobLogRange.class)
        .answers(LogJson.class, (call, range) -> log(call, Optional.of(call.text("job")), range));
    add(
        routes,
        "pause",
        Control.PAUSE,
        "Lets queued and running jobs go on, and gives no other its turn.");
    add(routes, "resume", Control.RESUME, "Ends a pause.");
    add(routes, "kill", Control.CANCEL, "Kills what runs, and cancels the rest.");
    add(
        routes,
        "retry",
        Control.RETRY,
        "Gives failed and killed jobs a new attempt, also in a run that has ended.");
    add(
        routes,
        "kill",
        JobControl.KILL,
        "Stops one job, with no retry. That counts as its failure.");
    add(routes, "rerun", JobControl.RERUN, "Runs a job again, and all that comes after it.");
    add(routes, "succeed", JobControl.SUCCEED, "Marks a job as succeeded, and lets the run go on.");
  }

  private void add(Routes routes, String verb, Control control, String summary) {
    routes
        .add("POST /runs/{run}/" + verb, verb + "Run", summary + " Needs EXECUTE.")
        .does((call, none) -> runs.control(call.caller(), call.run(), control));
  }

  private void add(Routes routes, String verb, JobControl control, String summary) {
    routes
        .add("POST /runs/{run}/jobs/{job}/" + verb, verb + "Job", summary + " Needs EXECUTE.")
        .does((call, none) -> runs.control(call.caller(), call.run(), call.text("job"), control));
  }

  private Page<RunJson> list(Invocation call, RunFilter filter) {
    Page.Query page = new Page.Query(filter.after(), filter.limit());
    RunQuery query =
        new RunQuery(
            null,
            filter.flow().orElse(null),
            Set.copyOf(filter.status().orElse(List.of())),
            filter.user().orElse(null),
            page.afterId(Long.MAX_VALUE));
    return page.of(
        runs.list(call.caller(), filter.project(), query, 0, page.size() + 1).stream()
            .map(RunJson::of)
            .toList(),
        RunJson::id);
  }

  private LogJson log(Invocation call, Optional<String> job, JobLogRange range) {
    return LogJson.of(
        runs.log(
            call.caller(),
            call.run(),
            job,
            range.attempt().stream().mapToInt(Integer::intValue).findFirst(),
            range.offset().orElse(0L),
            range.length().orElse(USUAL_LENGTH)));
  }
}

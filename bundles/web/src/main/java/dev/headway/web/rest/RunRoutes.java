package dev.headway.web.rest;

import dev.headway.api.json.Description;
import dev.headway.api.json.None;
import dev.headway.api.run.OptionsJson;
import dev.headway.api.run.Retry;
import dev.headway.api.run.RunJson;
import dev.headway.api.run.Submission;
import dev.headway.api.run.Success;
import dev.headway.application.RunService;
import dev.headway.internal.project.AttemptProperties;
import dev.headway.internal.project.ResolvedProperty;
import dev.headway.internal.run.JobControl;
import dev.headway.internal.run.RetryOptions;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.Strictness;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.Routes;
import java.util.List;
import java.util.Optional;

/** The routes that start, read and control runs. */
record RunRoutes(RunService runs, RunMapper mapper) {

  record PropertyQuery(@Description("Default: the latest.") Optional<Integer> attempt) {}

  record JobProperties(
      List<PropertyJson> properties,
      @Description(
              "Present if the properties are incomplete, or are not those that the attempt ran with.")
          Optional<String> note) {
    static JobProperties of(AttemptProperties given) {
      return new JobProperties(
          given.properties().stream().map(PropertyJson::of).toList(),
          Optional.ofNullable(given.note()));
    }
  }

  record PropertyJson(
      String key,
      @Description("The value before substitution.") String written,
      @Description("Absent if it cannot be resolved.") Optional<String> value,
      @Description("Why the value cannot be resolved.") Optional<String> fault,
      @Description("Where the value was set: a file and a line, or a short description.")
          String origin) {
    static PropertyJson of(ResolvedProperty property) {
      return new PropertyJson(
          property.key(),
          property.written(),
          Optional.ofNullable(property.value()),
          Optional.ofNullable(property.fault()),
          property.origin().toString());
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
            (invocation, options) -> {
              JobSubmissionProtocol.Submitted run =
                  runs.submit(
                      invocation.caller(),
                      invocation.project(),
                      invocation.text("flow"),
                      options.toOptions(),
                      options.logicalTime(),
                      Strictness.STRICT);
              return new Submission(run.runId(), run.warnings());
            });
    routes
        .add(
            "POST /runs/{run}/repeat",
            "repeatRun",
            "Starts a new run of a run's flow, on the latest version. A value that is sent back masked keeps that run's secret. Needs EXECUTE.")
        .taking(OptionsJson.class)
        .creates(
            Submission.class,
            (invocation, options) -> {
              JobSubmissionProtocol.Submitted run =
                  runs.repeat(
                      invocation.caller(),
                      invocation.run(),
                      options.toOptions(),
                      options.logicalTime());
              return new Submission(run.runId(), run.warnings());
            });
    routes
        .add("GET /runs/{run}", "getRun", "A run, with its options and all its nodes. Needs READ.")
        .answers(
            RunJson.class,
            (invocation, none) -> mapper.toJson(runs.get(invocation.caller(), invocation.run())));
    routes
        .add(
            "GET /runs/{run}/jobs/{job}/properties",
            "getJobProperties",
            "The properties that an attempt ran with, resolved and masked, with where each came from. Needs READ.")
        .taking(PropertyQuery.class)
        .answers(
            JobProperties.class,
            (invocation, query) ->
                JobProperties.of(
                    runs.properties(
                        invocation.caller(),
                        invocation.run(),
                        invocation.text("job"),
                        query.attempt().stream().mapToInt(Integer::intValue).findFirst())));
    addControls(routes);
  }

  private void addControls(Routes routes) {
    add(
        routes,
        "pause",
        RunControl.PAUSE,
        "Pauses a run. Queued and running jobs continue, and no other job or item of a fan-out starts.");
    add(routes, "resume", RunControl.RESUME, "Ends a pause.");
    add(routes, "kill", RunControl.CANCEL, "Kills the running jobs, and cancels the rest.");
    control(
            routes,
            "retry",
            "Gives failed and killed jobs a new attempt, also in a run that has ended.")
        .taking(Retry.class)
        .does(
            (invocation, body) ->
                runs.control(
                    invocation.caller(), invocation.run(), RunControl.RETRY, body.toOptions()));
    jobControl(routes, "kill", "Stops one job, with no retry. That counts as its failure.")
        .does((invocation, none) -> apply(invocation, JobControl.KILL, RetryOptions.DEFAULT));
    jobControl(routes, "rerun", "Runs a job again, and all that comes after it.")
        .taking(Retry.class)
        .does((invocation, body) -> apply(invocation, JobControl.RERUN, body.toOptions()));
    jobControl(routes, "succeed", "Marks a job as succeeded, and lets the run go on.")
        .taking(Success.class)
        .does(
            (invocation, body) ->
                apply(
                    invocation,
                    JobControl.SUCCEED,
                    new Retry(Optional.empty(), body.missingFiles()).toOptions()));
  }

  private void add(Routes routes, String verb, RunControl control, String summary) {
    control(routes, verb, summary)
        .does(
            (invocation, none) ->
                runs.control(invocation.caller(), invocation.run(), control, RetryOptions.DEFAULT));
  }

  private static Routes.Builder<None> control(Routes routes, String verb, String summary) {
    return routes.add("POST /runs/{run}/" + verb, verb + "Run", summary + " Needs EXECUTE.");
  }

  private static Routes.Builder<None> jobControl(Routes routes, String verb, String summary) {
    return routes.add(
        "POST /runs/{run}/jobs/{job}/" + verb, verb + "Job", summary + " Needs EXECUTE.");
  }

  private void apply(Invocation invocation, JobControl control, RetryOptions options) {
    runs.control(invocation.caller(), invocation.run(), invocation.text("job"), control, options);
  }
}

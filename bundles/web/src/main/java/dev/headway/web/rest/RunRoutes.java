package dev.headway.web.rest;

import dev.headway.core.Times;
import dev.headway.core.run.AttemptProperties;
import dev.headway.core.run.Control;
import dev.headway.core.run.JobControl;
import dev.headway.core.run.JobSubmissionProtocol;
import dev.headway.core.run.ResolvedProperty;
import dev.headway.core.run.RetryOptions;
import dev.headway.core.run.RunQuery;
import dev.headway.core.run.Status;
import dev.headway.core.run.Strictness;
import dev.headway.web.action.Runs;
import dev.headway.web.rest.json.About;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.Page;
import dev.headway.web.rest.route.Routes;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Starting, reading and steering runs. */
record RunRoutes(Runs runs) {
  record Submission(long id, List<String> warnings) {}

  record RunFilter(
      Optional<String> project,
      Optional<String> flow,
      Optional<List<Status>> status,
      Optional<String> user,
      @About("Submitted then or later: a date or a time; with no offset, in UTC.")
          Optional<String> from,
      @About("Submitted before then.") Optional<String> until,
      @About(Page.AFTER) Optional<String> after,
      @About(Page.LIMIT) Optional<Integer> limit) {}

  record PropertyQuery(@About("Default: the latest.") Optional<Integer> attempt) {}

  record JobProperties(
      List<PropertyJson> properties,
      @About("Present if they are not, or not all, those that the attempt ran with.")
          Optional<String> note) {
    static JobProperties of(AttemptProperties given) {
      return new JobProperties(
          given.properties().stream().map(PropertyJson::of).toList(),
          Optional.ofNullable(given.note()));
    }
  }

  static final String MISSING_FILES =
      "What to do if the files that earlier jobs made are gone with the run's directory: REFUSE, with 409 and the code MISSING_FILES; RERUN those jobs; or IGNORE that. Default: REFUSE.";

  record Retry(
      @About("Whether the run, which must have ended, moves to the project's latest version.")
          Optional<Boolean> latest,
      @About(MISSING_FILES) Optional<RetryOptions.MissingFiles> missingFiles) {
    RetryOptions toOptions() {
      return new RetryOptions(
          latest.orElse(false), missingFiles.orElse(RetryOptions.DEFAULT.missingFiles()));
    }
  }

  record Success(@About(MISSING_FILES) Optional<RetryOptions.MissingFiles> missingFiles) {}

  record PropertyJson(
      String key,
      @About("Before substitution.") String written,
      @About("Absent if it cannot be resolved.") Optional<String> value,
      @About("Why it cannot.") Optional<String> fault,
      @About("A file and a line, or a few words.") String origin) {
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
            (call, options) -> {
              JobSubmissionProtocol.Submitted run =
                  runs.submit(
                      call.caller(),
                      call.project(),
                      call.text("flow"),
                      options.toOptions(),
                      options.logicalTime(),
                      Strictness.STRICT);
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
            "GET /runs/{run}/jobs/{job}/properties",
            "getJobProperties",
            "The properties that an attempt ran with, resolved and masked, with where each came from. Needs READ.")
        .taking(PropertyQuery.class)
        .answers(
            JobProperties.class,
            (call, query) ->
                JobProperties.of(
                    runs.properties(
                        call.caller(),
                        call.run(),
                        call.text("job"),
                        query.attempt().stream().mapToInt(Integer::intValue).findFirst())));
    addControls(routes);
  }

  private void addControls(Routes routes) {
    add(
        routes,
        "pause",
        Control.PAUSE,
        "Lets queued and running jobs go on, and gives no other its turn.");
    add(routes, "resume", Control.RESUME, "Ends a pause.");
    add(routes, "kill", Control.CANCEL, "Kills what runs, and cancels the rest.");
    control(
            routes,
            "retry",
            "Gives failed and killed jobs a new attempt, also in a run that has ended.")
        .taking(Retry.class)
        .does(
            (call, body) ->
                runs.control(call.caller(), call.run(), Control.RETRY, body.toOptions()));
    jobControl(routes, "kill", "Stops one job, with no retry. That counts as its failure.")
        .does((call, none) -> apply(call, JobControl.KILL, RetryOptions.DEFAULT));
    jobControl(routes, "rerun", "Runs a job again, and all that comes after it.")
        .taking(Retry.class)
        .does((call, body) -> apply(call, JobControl.RERUN, body.toOptions()));
    jobControl(routes, "succeed", "Marks a job as succeeded, and lets the run go on.")
        .taking(Success.class)
        .does(
            (call, body) ->
                apply(
                    call,
                    JobControl.SUCCEED,
                    new Retry(Optional.empty(), body.missingFiles()).toOptions()));
  }

  private void add(Routes routes, String verb, Control control, String summary) {
    control(routes, verb, summary)
        .does(
            (call, none) -> runs.control(call.caller(), call.run(), control, RetryOptions.DEFAULT));
  }

  private static Routes.Draft<Routes.None> control(Routes routes, String verb, String summary) {
    return routes.add("POST /runs/{run}/" + verb, verb + "Run", summary + " Needs EXECUTE.");
  }

  private static Routes.Draft<Routes.None> jobControl(Routes routes, String verb, String summary) {
    return routes.add(
        "POST /runs/{run}/jobs/{job}/" + verb, verb + "Job", summary + " Needs EXECUTE.");
  }

  private void apply(Invocation call, JobControl control, RetryOptions options) {
    runs.control(call.caller(), call.run(), call.text("job"), control, options);
  }

  private Page<RunJson> list(Invocation call, RunFilter filter) {
    Page.Query page = new Page.Query(filter.after(), filter.limit());
    RunQuery query =
        new RunQuery(
            null,
            filter.flow().orElse(null),
            Set.copyOf(filter.status().orElse(List.of())),
            filter.user().orElse(null),
            page.afterId(Long.MAX_VALUE),
            time("from", filter.from()),
            time("until", filter.until()));
    return page.of(
        runs.list(call.caller(), filter.project(), query, 0, page.size() + 1).stream()
            .map(RunJson::of)
            .toList(),
        RunJson::id);
  }

  private static long time(String field, Optional<String> text) {
    return text.map(given -> Times.parse(field, given, ZoneOffset.UTC)).orElse(-1L);
  }
}

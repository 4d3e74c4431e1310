package dev.headway.web.rest;

import dev.headway.core.Times;
import dev.headway.core.run.Control;
import dev.headway.core.run.JobControl;
import dev.headway.core.run.JobSubmissionProtocol;
import dev.headway.core.run.ResolvedProperty;
import dev.headway.core.run.RunQuery;
import dev.headway.core.run.Status;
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

  record JobProperties(List<PropertyJson> properties) {}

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
            "GET /runs/{run}/jobs/{job}/properties",
            "getJobProperties",
            "A job's properties, resolved and masked, with where each came from. Overrides and the site's defaults are today's. Needs READ.")
        .taking(PropertyQuery.class)
        .answers(
            JobProperties.class,
            (call, query) ->
                new JobProperties(
                    runs
                        .properties(
                            call.caller(),
                            call.run(),
                            call.text("job"),
                            query.attempt().stream().mapToInt(Integer::intValue).findFirst())
                        .stream()
                        .map(PropertyJson::of)
                        .toList()));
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

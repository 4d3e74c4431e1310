package dev.headway.web.rest;

import dev.headway.api.json.Description;
import dev.headway.api.run.ApprovalDecision;
import dev.headway.api.run.ApprovalJson;
import dev.headway.application.ApprovalService;
import dev.headway.internal.tracker.Deferrals;
import dev.headway.web.rest.route.PageQuery;
import dev.headway.web.rest.route.Routes;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;

/** The routes for the jobs that wait for a person. */
record ApprovalRoutes(ApprovalService approvals) {
  record ApprovalFilter(
      Optional<Long> run,
      @Description(PageQuery.AFTER) Optional<String> after,
      @Description(PageQuery.LIMIT) Optional<Integer> limit) {}

  void addTo(Routes routes) {
    routes
        .add(
            "GET /approvals",
            "listApprovals",
            "The jobs that wait for approval and that the caller may decide or read, by run and job.")
        .taking(ApprovalFilter.class)
        .lists(
            ApprovalJson.class,
            (invocation, filter) ->
                new PageQuery(filter.after(), filter.limit())
                    .byName(
                        approvals.list(invocation.caller()).stream()
                            .map(ApprovalRoutes::toJson)
                            .filter(
                                approval -> filter.run().orElse(approval.run()) == approval.run()),
                        ApprovalRoutes::position));
    add(routes, "approve", true, "Lets a job that waits for approval succeed.");
    add(routes, "reject", false, "Fails a job that waits for approval, with no retry.");
  }

  private static String position(ApprovalJson approval) {
    return String.format(Locale.ROOT, "%019d:%s", approval.run(), approval.job());
  }

  private void add(Routes routes, String verb, boolean isApproved, String summary) {
    routes
        .add(
            "POST /runs/{run}/jobs/{job}/" + verb,
            verb + "Job",
            summary + " For its approvers, and otherwise needs EXECUTE.")
        .taking(ApprovalDecision.class)
        .does(
            (invocation, body) ->
                approvals.decide(
                    invocation.caller(),
                    invocation.run(),
                    invocation.text("job"),
                    isApproved,
                    body.comment().orElse("")));
  }

  static ApprovalJson toJson(ApprovalService.VisibleApproval visible) {
    Deferrals.PendingApproval pending = visible.pending();
    return new ApprovalJson(
        pending.attempt().run().id(),
        visible.project().name(),
        pending.flow(),
        pending.nestedId(),
        Instant.ofEpochMilli(pending.since()),
        Optional.of(pending.approval().message()).filter(message -> !message.isBlank()),
        pending.approval().approvers(),
        visible.mayDecide(),
        visible.mayRead());
  }
}

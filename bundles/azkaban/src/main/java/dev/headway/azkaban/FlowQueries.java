package dev.headway.azkaban;

import dev.headway.application.FlowService;
import dev.headway.application.RunService;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.run.Status;
import dev.headway.internal.run.RunQuery;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code ajax=} names of {@code /manager} that concern flows and their jobs. */
final class FlowQueries {
  private static final Pattern OVERRIDE = Pattern.compile("jobOverride\\[(.+)]", Pattern.DOTALL);
  private static final int MAX_RUNS = 10_000;

  private final FlowService flows;
  private final RunService runs;

  FlowQueries(FlowService flows, RunService runs) {
    this.flows = flows;
    this.runs = runs;
  }

  Map<String, AjaxHandler> routes() {
    Map<String, AjaxHandler> routes = new HashMap<>();
    routes.put(
        "fetchprojectflows",
        (request, reply) ->
            reply.withEach(
                "flows",
                flows.list(request.caller(), request.project()).stream(),
                flow -> new AjaxReply().with("flowId", flow.flow().id())));
    routes.put("fetchflowgraph", (request, reply) -> GraphJson.add(flow(request, "flow"), reply));
    routes.put(
        "fetchflowjobs", (request, reply) -> GraphJson.addLevels(flow(request, "flow"), reply));
    routes.put("fetchflowdetails", this::describeFlow);
    routes.put("fetchflownodedata", this::describeNode);
    routes.put("fetchJobInfo", this::describeJob);
    routes.put("setJobOverrideProperty", (request, reply) -> override(request));
    routes.put("fetchFlowExecutions", this::listRuns);
    routes.put("fetchLastSuccessfulFlowExecution", this::findLastSuccess);
    routes.put("setFlowLock", this::lock);
    routes.put(
        "isFlowLocked",
        (request, reply) ->
            reply
                .with("isLocked", flow(request, "flowName").lock().isPresent())
                .with("flowId", request.text("flowName")));
    return routes;
  }

  private FlowService.Flow flow(AzkabanRequest request, String parameter) {
    return flows.get(request.caller(), request.project(), request.text(parameter));
  }

  /** An embedded flow's condition is defined on the node that embeds it. */
  private void describeFlow(AzkabanRequest request, AjaxReply reply) {
    FlowService.Flow flow = flow(request, "flow");
    reply.with(
        "jobTypes", flow.nodes().stream().map(NodeDefinition::type).distinct().sorted().toList());
    flow.definition().nodes().stream()
        .filter(node -> !flow.flow().runnable() && flow.flow().id().equals(node.flowId()))
        .forEach(node -> reply.withIfPresent("condition", node.condition()));
  }

  private void describeNode(AzkabanRequest request, AjaxReply reply) {
    FlowService.Job job =
        flows.job(request.caller(), request.project(), request.text("flow"), request.text("node"));
    reply
        .with("id", job.node().name())
        .with("flow", job.flow().flow().id())
        .with("type", job.node().type())
        .with("props", job.override().orElse(job.properties()));
    job.flow().embedded(job.node()).ifPresent(inner -> GraphJson.add(inner, reply));
  }

  private void describeJob(AzkabanRequest request, AjaxReply reply) {
    FlowService.Job job =
        flows.job(
            request.caller(), request.project(), request.text("flowName"), request.text("jobName"));
    reply
        .with("jobName", job.node().name())
        .with("jobType", job.node().type())
        .with("generalParams", job.properties())
        .with("overrideParams", job.override().orElse(job.properties()));
  }

  private void override(AzkabanRequest request) {
    Map<String, String> properties = new HashMap<>();
    request
        .parameters()
        .all()
        .forEach(
            (name, value) -> {
              Matcher key = OVERRIDE.matcher(name);
              if (key.matches()) {
                properties.put(key.group(1), value);
              }
            });
    flows.override(
        request.caller(),
        request.project(),
        request.text("flowName"),
        request.text("jobName"),
        Optional.of(properties));
  }

  private static RunQuery ofFlow(AzkabanRequest request, Set<Status> statuses) {
    return new RunQuery(null, request.text("flow"), statuses, null, Long.MAX_VALUE);
  }

  private void listRuns(AzkabanRequest request, AjaxReply reply) {
    int start = request.parameters().count("start");
    // The reply contains the length that was applied, so that a client can use it for paging.
    int length = Math.min(request.parameters().count("length"), MAX_RUNS);
    RunQuery query = ofFlow(request, Set.of());
    List<RunService.ListedRun> page =
        runs.list(request.caller(), Optional.of(request.project()), query, start, length);
    reply
        .with("flow", request.text("flow"))
        .with("total", runs.count(request.caller(), Optional.of(request.project()), query))
        .with("from", start)
        .with("length", length)
        .withEach(
            "executions",
            page.stream().map(RunService.ListedRun::run),
            run ->
                new AjaxReply()
                    .with("execId", run.id())
                    .with("projectId", run.projectId())
                    .with("flowId", run.flow())
                    .with("status", run.status())
                    .with("submitUser", run.submitUser())
                    .with("submitTime", run.submitTime())
                    .with("startTime", run.startTime())
                    .with("endTime", run.endTime()));
  }

  private void findLastSuccess(AzkabanRequest request, AjaxReply reply) {
    Optional<Long> id =
        runs
            .list(
                request.caller(),
                Optional.of(request.project()),
                ofFlow(request, Set.of(Status.SUCCEEDED)),
                0,
                1)
            .stream()
            .map(listed -> listed.run().id())
            .findFirst();
    reply
        .with("success", Boolean.toString(id.isPresent()))
        .with("message", id.isPresent() ? "" : "This flow has no successful run.")
        .withIfPresent("execId", id.orElse(null));
  }

  private void lock(AzkabanRequest request, AjaxReply reply) {
    boolean isLocked = request.parameters().flag("isLocked");
    Optional<String> message =
        isLocked
            ? Optional.of(request.parameters().optional("flowLockErrorMessage").orElse(""))
            : Optional.empty();
    flows.lock(request.caller(), request.project(), request.text("flowName"), message);
    reply
        .with("flowId", request.text("flowName"))
        .with("isLocked", isLocked)
        .with("flowLockErrorMessage", message.filter(text -> !text.isEmpty()).orElse(null));
  }
}

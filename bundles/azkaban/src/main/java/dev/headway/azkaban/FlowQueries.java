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
  private static final int MOST_RUNS = 10_000;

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
        (call, answer) ->
            answer.withEach(
                "flows",
                flows.list(call.caller(), call.project()).stream(),
                flow -> new AjaxReply().with("flowId", flow.flow().id())));
    routes.put("fetchflowgraph", (call, answer) -> GraphJson.add(flow(call, "flow"), answer));
    routes.put("fetchflowjobs", (call, answer) -> GraphJson.addLevels(flow(call, "flow"), answer));
    routes.put("fetchflowdetails", this::describeFlow);
    routes.put("fetchflownodedata", this::describeNode);
    routes.put("fetchJobInfo", this::describeJob);
    routes.put("setJobOverrideProperty", (call, answer) -> override(call));
    routes.put("fetchFlowExecutions", this::listRuns);
    routes.put("fetchLastSuccessfulFlowExecution", this::findLastSuccess);
    routes.put("setFlowLock", this::lock);
    routes.put(
        "isFlowLocked",
        (call, answer) ->
            answer
                .with("isLocked", flow(call, "flowName").lock().isPresent())
                .with("flowId", call.text("flowName")));
    return routes;
  }

  private FlowService.Flow flow(AzkabanRequest call, String parameter) {
    return flows.get(call.caller(), call.project(), call.text(parameter));
  }

  /** An embedded flow's condition is defined on the node that embeds it. */
  private void describeFlow(AzkabanRequest call, AjaxReply answer) {
    FlowService.Flow flow = flow(call, "flow");
    answer.with(
        "jobTypes", flow.nodes().stream().map(NodeDefinition::type).distinct().sorted().toList());
    flow.definition().nodes().stream()
        .filter(node -> !flow.flow().runnable() && flow.flow().id().equals(node.flowId()))
        .forEach(node -> answer.withIfAny("condition", node.condition()));
  }

  private void describeNode(AzkabanRequest call, AjaxReply answer) {
    FlowService.Job job =
        flows.job(call.caller(), call.project(), call.text("flow"), call.text("node"));
    answer
        .with("id", job.node().name())
        .with("flow", job.flow().flow().id())
        .with("type", job.node().type())
        .with("props", job.override().orElse(job.properties()));
    job.flow().embedded(job.node()).ifPresent(inner -> GraphJson.add(inner, answer));
  }

  private void describeJob(AzkabanRequest call, AjaxReply answer) {
    FlowService.Job job =
        flows.job(call.caller(), call.project(), call.text("flowName"), call.text("jobName"));
    answer
        .with("jobName", job.node().name())
        .with("jobType", job.node().type())
        .with("generalParams", job.properties())
        .with("overrideParams", job.override().orElse(job.properties()));
  }

  private void override(AzkabanRequest call) {
    Map<String, String> properties = new HashMap<>();
    call.parameters()
        .all()
        .forEach(
            (name, value) -> {
              Matcher key = OVERRIDE.matcher(name);
              if (key.matches()) {
                properties.put(key.group(1), value);
              }
            });
    flows.override(
        call.caller(),
        call.project(),
        call.text("flowName"),
        call.text("jobName"),
        Optional.of(properties));
  }

  private static RunQuery ofFlow(AzkabanRequest call, Set<Status> statuses) {
    return new RunQuery(null, call.text("flow"), statuses, null, Long.MAX_VALUE);
  }

  private void listRuns(AzkabanRequest call, AjaxReply answer) {
    int start = call.parameters().count("start");
    // The reply contains the length that was applied, so that a client can use it for paging.
    int length = Math.min(call.parameters().count("length"), MOST_RUNS);
    RunQuery query = ofFlow(call, Set.of());
    List<RunService.Listed> page =
        runs.list(call.caller(), Optional.of(call.project()), query, start, length);
    answer
        .with("flow", query.flow())
        .with("total", runs.count(call.caller(), Optional.of(call.project()), query))
        .with("from", start)
        .with("length", length)
        .withEach(
            "executions",
            page.stream().map(RunService.Listed::run),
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

  private void findLastSuccess(AzkabanRequest call, AjaxReply answer) {
    Optional<Long> id =
        runs
            .list(
                call.caller(),
                Optional.of(call.project()),
                ofFlow(call, Set.of(Status.SUCCEEDED)),
                0,
                1)
            .stream()
            .map(listed -> listed.run().id())
            .findFirst();
    answer
        .with("success", Boolean.toString(id.isPresent()))
        .with("message", id.isPresent() ? "" : "This flow has no successful run.")
        .withIfAny("execId", id.orElse(null));
  }

  private void lock(AzkabanRequest call, AjaxReply answer) {
    boolean isLocked = call.parameters().flag("isLocked");
    Optional<String> message =
        isLocked
            ? Optional.of(call.parameters().optional("flowLockErrorMessage").orElse(""))
            : Optional.empty();
    flows.lock(call.caller(), call.project(), call.text("flowName"), message);
    answer
        .with("flowId", call.text("flowName"))
        .with("isLocked", isLocked)
        .with("flowLockErrorMessage", message.filter(text -> !text.isEmpty()).orElse(null));
  }
}

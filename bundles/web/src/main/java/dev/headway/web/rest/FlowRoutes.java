package dev.headway.web.rest;

import dev.headway.api.json.Description;
import dev.headway.api.json.Page;
import dev.headway.api.project.FlowEntry;
import dev.headway.api.project.FlowLock;
import dev.headway.api.project.JobOverride;
import dev.headway.api.project.ParameterJson;
import dev.headway.api.project.ParameterList;
import dev.headway.application.FlowService;
import dev.headway.application.ParameterService;
import dev.headway.application.RunService;
import dev.headway.core.project.ParameterDefinition;
import dev.headway.internal.run.RunQuery;
import dev.headway.internal.secret.SecretKeys;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.PageQuery;
import dev.headway.web.rest.route.Routes;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The flows of a project's latest version. */
record FlowRoutes(
    FlowService flows, ParameterService parameters, RunService runs, RunMapper mapper) {
  private static final int RECENT_RUNS = 10;
  private static final String FLOW = "/projects/{project}/flows/{flow}";

  record FlowJson(
      String name,
      Optional<String> description,
      @Description(FlowEntry.LOCK) Optional<String> lock,
      List<GraphNode> nodes) {}

  record GraphNode(
      String name,
      String type,
      List<String> dependsOn,
      Optional<String> condition,
      Optional<String> description,
      @Description("For an embedded flow, the name under which to ask for it.")
          Optional<String> flow,
      @Description("For an embedded flow, the nodes inside it.") Optional<List<GraphNode>> nodes) {}

  record JobJson(
      String name,
      String type,
      String file,
      @Description("The job's own properties, as uploaded.") Map<String, String> properties,
      @Description("The properties that replace the job's own until the next upload.")
          Optional<Map<String, String>> override) {}

  void addTo(Routes routes) {
    routes
        .add(
            "GET /projects/{project}/flows",
            "listFlows",
            "The flows that can be run, by name. Needs READ.")
        .taking(PageQuery.class)
        .lists(
            FlowEntry.class,
            (invocation, page) -> {
              Page<FlowService.Flow> listed =
                  page.byName(
                      flows.list(invocation.caller(), invocation.project()).stream(),
                      flow -> flow.flow().id());
              return new Page<>(
                  listed.items().stream().map(flow -> entry(invocation, flow)).toList(),
                  listed.next());
            });
    routes
        .add("GET " + FLOW, "getFlow", "A flow's graph. Needs READ.")
        .answers(
            FlowJson.class,
            (invocation, none) ->
                graph(
                    flows.get(invocation.caller(), invocation.project(), invocation.text("flow"))));
    routes
        .add(
            "GET " + FLOW + "/parameters",
            "getParameters",
            "The parameters that a flow declares, or else the keys that it uses. Needs READ.")
        .answers(
            ParameterList.class,
            (invocation, none) -> {
              ParameterService.Parameters found =
                  parameters.of(invocation.caller(), invocation.project(), invocation.text("flow"));
              return new ParameterList(
                  found.isDeclared(), found.all().stream().map(FlowRoutes::parameter).toList());
            });
    routes
        .add(
            "PUT " + FLOW + "/lock",
            "lockFlow",
            "Keeps a flow from starting. Runs that have started go on. Needs ADMIN.")
        .taking(FlowLock.class)
        .does(
            (invocation, body) ->
                flows.lock(
                    invocation.caller(),
                    invocation.project(),
                    invocation.text("flow"),
                    Optional.of(body.message().orElse(""))));
    routes
        .add("DELETE " + FLOW + "/lock", "unlockFlow", "Lets a flow start again. Needs ADMIN.")
        .does(
            (invocation, none) ->
                flows.lock(
                    invocation.caller(),
                    invocation.project(),
                    invocation.text("flow"),
                    Optional.empty()));
    routes
        .add(
            "GET " + FLOW + "/jobs/{job}",
            "getJob",
            "A job's own keys, with secrets masked. Needs READ.")
        .answers(
            JobJson.class,
            (invocation, none) -> {
              FlowService.Job job =
                  flows.job(
                      invocation.caller(),
                      invocation.project(),
                      invocation.text("flow"),
                      invocation.text("job"));
              return new JobJson(
                  job.node().name(),
                  job.node().type(),
                  job.node().location().file(),
                  job.properties(),
                  job.override());
            });
    routes
        .add(
            "PUT " + FLOW + "/jobs/{job}/override",
            "overrideJob",
            "Replaces a job's own keys until the next upload. Needs WRITE.")
        .taking(JobOverride.class)
        .does(
            (invocation, body) ->
                flows.override(
                    invocation.caller(),
                    invocation.project(),
                    invocation.text("flow"),
                    invocation.text("job"),
                    Optional.of(body.properties())));
    routes
        .add(
            "DELETE " + FLOW + "/jobs/{job}/override",
            "restoreJob",
            "Gives a job its uploaded keys back. Needs WRITE.")
        .does(
            (invocation, none) ->
                flows.override(
                    invocation.caller(),
                    invocation.project(),
                    invocation.text("flow"),
                    invocation.text("job"),
                    Optional.empty()));
  }

  private FlowEntry entry(Invocation invocation, FlowService.Flow flow) {
    String name = flow.flow().id();
    return new FlowEntry(
        name,
        Optional.ofNullable(flow.flow().description()),
        flow.lock(),
        runs
            .list(
                invocation.caller(),
                Optional.of(invocation.project()),
                RunQuery.ofFlow(flow.project().id(), name),
                0,
                RECENT_RUNS)
            .stream()
            .map(mapper::toJson)
            .toList());
  }

  private static ParameterJson parameter(ParameterService.Parameter parameter) {
    Optional<ParameterDefinition> declared = parameter.declaration();
    return new ParameterJson(
        parameter.name(),
        declared
            .map(ParameterDefinition::type)
            .orElse(
                SecretKeys.isCredential(parameter.name())
                    ? ParameterDefinition.Type.SECRET
                    : ParameterDefinition.Type.STRING),
        declared.filter(ParameterDefinition::isRequired).isPresent(),
        parameter.value(),
        declared.map(ParameterDefinition::description).filter(text -> !text.isEmpty()),
        declared.map(ParameterDefinition::choices).orElse(List.of()),
        declared.map(ParameterDefinition::pattern));
  }

  private static FlowJson graph(FlowService.Flow flow) {
    return new FlowJson(
        flow.flow().id(), Optional.ofNullable(flow.flow().description()), flow.lock(), nodes(flow));
  }

  private static List<GraphNode> nodes(FlowService.Flow flow) {
    return flow.nodes().stream()
        .map(
            node ->
                new GraphNode(
                    node.name(),
                    node.type(),
                    flow.parents(node),
                    Optional.ofNullable(node.condition()),
                    Optional.ofNullable(node.description()),
                    Optional.ofNullable(node.flowId()),
                    flow.embedded(node).map(FlowRoutes::nodes)))
        .toList();
  }
}

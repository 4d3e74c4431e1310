package dev.headway.application;

import dev.headway.auth.access.Caller;
import dev.headway.core.RefusedException;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ParameterDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import dev.headway.core.user.Right;
import dev.headway.internal.project.ControlKey;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.secret.SecretParameters;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The flows of a project's latest version: their graphs, their jobs' keys, overrides and locks. */
public final class FlowService {
  /**
   * A flow of a project. The properties of its nodes are not masked, so routes must get properties
   * from {@link #job} instead.
   */
  public record Flow(Project project, ProjectDefinition definition, FlowDefinition flow) {
    /** Returns the flow's nodes, sorted by name. */
    public List<NodeDefinition> nodes() {
      return Arrays.stream(definition.members(flow))
          .mapToObj(definition.nodes()::get)
          .sorted(Comparator.comparing(NodeDefinition::name))
          .toList();
    }

    /** Returns the names of the node's parents, sorted. */
    public List<String> parents(NodeDefinition node) {
      return node.parents().stream()
          .map(parent -> definition.nodes().get(parent).name())
          .sorted()
          .toList();
    }

    public Optional<Flow> embedded(NodeDefinition node) {
      return definition.embeddedFlow(node).map(inner -> new Flow(project, definition, inner));
    }

    public Optional<String> lock() {
      return Optional.ofNullable(project.rules().locks().get(flow.id()));
    }

    private int position(String name) {
      return Arrays.stream(definition.members(flow))
          .filter(position -> definition.nodes().get(position).name().equals(name))
          .findFirst()
          .orElseThrow(
              () ->
                  RefusedException.notFound(
                      "Flow %s has no job named '%s'.".formatted(flow.id(), name)));
    }
  }

  /** A node, with its own keys as uploaded and as overridden. Both are masked. */
  public record Job(
      Flow flow,
      NodeDefinition node,
      Map<String, String> properties,
      Optional<Map<String, String>> override) {}

  private final AccessControl access;
  private final AuditRecorder auditor;
  private final ProjectCatalog catalog;

  FlowService(AccessControl access, AuditRecorder auditor, ProjectCatalog catalog) {
    this.access = access;
    this.auditor = auditor;
    this.catalog = catalog;
  }

  /** Returns the flows that can be run, sorted by name. */
  public List<Flow> list(Caller caller, String projectName) {
    Project project = access.project(caller, projectName, Right.READ);
    return catalog.definition(project).runnableFlows().stream()
        .map(name -> find(project, name))
        .toList();
  }

  public Flow get(Caller caller, String project, String flow) {
    return find(access.project(caller, project, Right.READ), flow);
  }

  private Flow find(Project project, String name) {
    ProjectDefinition definition = catalog.definition(project);
    return Optional.ofNullable(definition.flows().get(name))
        .map(flow -> new Flow(project, definition, flow))
        .orElseThrow(
            () ->
                RefusedException.notFound(
                    "Project %s has no flow named '%s'.".formatted(project.name(), name)));
  }

  public Job job(Caller caller, String project, String flowName, String name) {
    Flow flow = get(caller, project, flowName);
    int position = flow.position(name);
    NodeDefinition node = flow.definition().nodes().get(position);
    Masks masks = masks(flow, node);
    return new Job(
        flow,
        node,
        masks.apply(Property.values(node.properties())),
        catalog.override(flow.project(), position).map(masks::apply));
  }

  private Masks masks(Flow flow, NodeDefinition node) {
    return Masks.of(
            Property.values(flow.definition().inheritedIn(node.directory())),
            Property.values(flow.flow().config()))
        .and(catalog.masks(flow.project().id()).values());
  }

  /**
   * Replaces a job's own properties. If {@code properties} is empty, restores the uploaded ones.
   */
  public void override(
      Caller caller,
      String project,
      String flowName,
      String name,
      Optional<Map<String, String>> properties) {
    Flow flow = find(access.project(caller, project, Right.WRITE), flowName);
    int position = flow.position(name);
    NodeDefinition node = flow.definition().nodes().get(position);
    Map<String, String> before =
        catalog.override(flow.project(), position).orElse(Property.values(node.properties()));
    Map<String, String> after =
        properties
            .map(given -> MaskedValues.restore(given, before, masks(flow, node).apply(before)))
            .orElse(null);
    if (after != null) {
      refuseChangeOfGraph(node, before, after);
      Map<String, String> changed = new HashMap<>(after);
      changed.entrySet().removeAll(before.entrySet());
      ControlKey.checkAll(changed);
      refuseSecretsInTheClear(flow.definition(), node, changed);
    }
    auditor.record(
        caller,
        flow.project().id(),
        "PROPERTY_OVERRIDE",
        after == null
            ? "Restored job %s of flow %s.".formatted(name, flowName)
            : "Overrode job %s of flow %s. Changed keys: %s."
                .formatted(name, flowName, changedKeys(before, after)),
        () -> catalog.override(flow.project(), flow.flow(), position, after, caller.name()));
  }

  /** Only the key of an override can mark it as a secret, and a secret parameter can have any. */
  private static void refuseSecretsInTheClear(
      ProjectDefinition project, NodeDefinition node, Map<String, String> changed) {
    project.flows().values().stream()
        .flatMap(flow -> flow.declarations().values().stream())
        .filter(
            parameter ->
                parameter.type() == ParameterDefinition.Type.SECRET
                    && parameter.location().file().equals(node.location().file()))
        .map(ParameterDefinition::name)
        .filter(
            name ->
                changed.containsKey(name) && !SecretParameters.refersToSecret(changed.get(name)))
        .findFirst()
        .ifPresent(
            name -> {
              throw RefusedException.invalid(
                  "'%s' is a secret parameter of the flow. Set a secret of the project, and write ${secret.NAME} here."
                      .formatted(name));
            });
  }

  /** These keys are read when a project is uploaded, so an override of one would do nothing. */
  private static void refuseChangeOfGraph(
      NodeDefinition node, Map<String, String> before, Map<String, String> after) {
    Map<String, String> uploaded = new HashMap<>(Property.values(node.properties()));
    uploaded.put("type", node.type());
    for (String key : List.of("type", "dependencies", "dependsOn", "condition", "flow.name")) {
      String value = after.getOrDefault(key, "").strip();
      if (!value.isEmpty()
          && !value.equals(uploaded.getOrDefault(key, "").strip())
          && !value.equals(before.get(key))) {
        throw RefusedException.invalid(
            "An override cannot change a job's '%s'. Upload a new version instead.".formatted(key));
      }
    }
  }

  private static String changedKeys(Map<String, String> before, Map<String, String> after) {
    return Stream.concat(before.keySet().stream(), after.keySet().stream())
        .distinct()
        .sorted()
        .filter(key -> !Objects.equals(before.get(key), after.get(key)))
        .collect(Collectors.joining(", "));
  }

  /**
   * Locks a flow, or unlocks it if there is no message. A flow that a later upload removed can
   * still be unlocked.
   */
  public void lock(Caller caller, String projectName, String flow, Optional<String> message) {
    Project project = access.project(caller, projectName, Right.ADMIN);
    if (message.isPresent() || !project.rules().locks().containsKey(flow)) {
      find(project, flow);
    }
    message.ifPresent(text -> NameCheck.checkLength("A lock's message", text, 1000));
    auditor.record(
        caller,
        project.id(),
        "LOCK",
        message
            .map(text -> ("Locked flow " + flow + ". " + text).strip())
            .orElse("Unlocked flow " + flow + "."),
        () -> catalog.changeRules(project, rules -> rules.withLock(flow, message.orElse(null))));
  }
}

package dev.headway.project.flow2;

import static dev.headway.project.text.MessageText.quote;
import static java.util.Objects.requireNonNull;

import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.Location;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import dev.headway.core.project.TriggerDefinition;
import dev.headway.project.archive.SourceFile;
import dev.headway.project.check.JobCheck;
import dev.headway.project.environment.ProjectSettings;
import dev.headway.project.finding.Findings;
import dev.headway.project.graph.EmbeddingCheck;
import dev.headway.project.graph.FlowFormat;
import dev.headway.project.graph.NodeDraft;
import dev.headway.project.graph.NodeLinker;
import dev.headway.project.keys.FlowParameters;
import dev.headway.project.keys.LayeredProperties;
import dev.headway.project.layout.ProjectLayout;
import dev.headway.project.limit.ProjectSizeLimits;
import dev.headway.project.limit.Quota;
import dev.headway.project.parameter.DeclarationCheck;
import dev.headway.project.parameter.DeclarationReader;
import dev.headway.project.yaml.YamlReader;
import dev.headway.project.yaml.YamlSection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Builds a project from a {@code .project} file and {@code .flow} files. */
public final class Flow2Loader {
  private static final String PARAMETERS = "parameters";
  private static final List<String> KEYS =
      List.of(
          "name",
          "type",
          "description",
          "config",
          "dependsOn",
          "condition",
          "nodes",
          PARAMETERS,
          "trigger");
  private static final String KEY_ADVICE = "; a job's own keys go under config";

  private final String directory;
  private final ProjectSettings settings;
  private final JobCheck jobCheck;
  private final Findings findings;
  private final YamlReader yaml;
  private final NodeLinker linker;
  private final Map<String, FlowDefinition> flows = new LinkedHashMap<>();
  private final Map<String, Location> flowLocations = new HashMap<>();
  private final Quota nodeCount = new Quota(ProjectSizeLimits.NODES, "nodes").checkingHeap(true);
  private final Quota copiedKeys =
      new Quota(
          ProjectSizeLimits.KEYS,
          "keys of " + ProjectLayout.SETTINGS + ", counted once for each flow");
  private final Quota idCharacters =
      new Quota(ProjectSizeLimits.DEFINITION_BYTES, "characters in the ids of its flows");

  /** The directory is the folder in which every job runs. */
  public Flow2Loader(
      String directory, ProjectSettings settings, JobCheck jobCheck, Findings findings) {
    this.settings = settings;
    this.directory = directory;
    this.jobCheck = jobCheck;
    this.findings = findings;
    this.yaml = new YamlReader(findings);
    this.linker = new NodeLinker(FlowFormat.FLOW_2, findings);
  }

  /**
   * Loads the files, which must be sorted by path. If there are errors, returns as much as could be
   * read.
   */
  public ProjectDefinition load(ProjectLayout layout, Map<String, SourceFile> files) {
    ProjectFileCheck.check(
        layout.projectFiles(),
        requireNonNull(files.get(layout.projectFiles().get(0))),
        yaml,
        findings);
    for (SourceFile file : files.values()) {
      if (file.path().endsWith(ProjectLayout.FLOW)) {
        yaml.read(file)
            .flatMap(
                document ->
                    YamlSection.of(document, "A .flow file, with its 'nodes',", file, findings))
            .ifPresent(flow -> addTopFlow(file.stem(), flow));
      }
    }
    return new ProjectDefinition(linker.nodes(), Collections.unmodifiableMap(flows), Map.of());
  }

  private void addTopFlow(String id, YamlSection flow) {
    flow.allowOnly(KEYS, KEY_ADVICE);
    refuse(flow, "condition", "only a node has one. Indent it under that node.");
    if (!flow.texts("dependsOn").isEmpty()) {
      refuse(
          flow,
          "dependsOn",
          "only a node has it. Indent it under that node, or make one flow wait for another with a trigger.");
    }
    copiedKeys.use(settings.size(), flow.location());
    FlowConfig inputs =
        new FlowConfig(
            flow.properties("config"),
            flow.section(PARAMETERS).map(new DeclarationReader(findings)::read),
            settings,
            findings);
    Map<String, Property> config = inputs.keys();
    TriggerDefinition trigger =
        flow.section("trigger")
            .flatMap(section -> new TriggerReader(findings).read(section))
            .orElse(null);
    int firstNode = linker.nodes().size();
    List<Integer> ends = linkNodes(id, flow, LayeredProperties.NONE.with(config), 0);
    List<NodeDefinition> nodes = linker.nodes().subList(firstNode, linker.nodes().size());
    FlowDefinition definition =
        new FlowDefinition(
            id,
            true,
            ends,
            config,
            FlowParameters.in(config),
            trigger,
            flow.description().orElse(null),
            inputs
                .parameters(nodes.stream().flatMap(jobCheck::substitutedProperties))
                .orElse(null));
    new DeclarationCheck(findings).check(definition);
    add(definition, flow.location());
  }

  private void add(FlowDefinition flow, Location location) {
    Location earlier = flowLocations.putIfAbsent(flow.id(), location);
    if (earlier == null) {
      flows.put(flow.id(), flow);
    } else {
      findings.error(
          location,
          "The flow %s is already defined at %s. Rename one of the two."
              .formatted(quote(flow.id()), earlier));
    }
  }

  private List<Integer> linkNodes(
      String flowId, YamlSection flow, LayeredProperties inherited, int depth) {
    EmbeddingCheck.checkDepth(depth, flow.location());
    idCharacters.use(flowId.length(), flow.location());
    List<YamlSection> nodes = flow.sections("nodes");
    if (nodes.isEmpty()) {
      findings.error(
          flow.locationOf("nodes"),
          "The flow " + quote(flowId) + " has no nodes. List at least one under 'nodes'.");
    }
    List<NodeDraft> siblings = new ArrayList<>();
    for (YamlSection node : nodes) {
      nodeCount.use(1, node.location());
      node.allowOnly(KEYS, KEY_ADVICE);
      // A node with no name is still checked, under a placeholder name made from its line number.
      String name =
          node.requiredText("name", "The node")
              .map(Property::value)
              .orElseGet(() -> "(line " + node.location().line() + ")");
      if (depth == 0 && name.equals(NodeDraft.RESERVED_NAME)) {
        findings.error(node.locationOf("name"), "The name 'ROOT' is reserved. Rename the node.");
      }
      siblings.add(draft(name, node, flowId, inherited, depth));
    }
    return linker.link(siblings);
  }

  private NodeDraft draft(
      String name, YamlSection node, String flowId, LayeredProperties inherited, int depth) {
    Optional<Property> type = node.requiredText("type", "The node " + quote(name));
    String typeName = type.map(Property::value).orElse("");
    Map<String, Property> config = node.properties("config");
    type.ifPresent(written -> config.put("type", written));
    LayeredProperties visible = inherited.with(config);
    String innerId = null;
    if (typeName.equals(NodeDraft.FLOW_TYPE)) {
      innerId = flowId + ":" + name;
      List<Integer> ends = linkNodes(innerId, node, visible, depth + 1);
      add(new FlowDefinition(innerId, false, ends, Map.of(), Map.of(), null), node.location());
    } else {
      type.ifPresent(written -> jobCheck.checkType(written.value(), written.origin()));
      jobCheck.checkValues(visible);
      refuse(
          node, "nodes", "only a node of type flow has them. Write 'type: flow', or remove them.");
    }
    refuse(
        node,
        PARAMETERS,
        "only a whole flow declares them. Move them to the top level, or write a job's own keys under 'config'.");
    refuse(node, "trigger", "only a whole flow has one. Move it to the top level.");
    return new NodeDraft(
        name,
        typeName,
        node.texts("dependsOn"),
        node.text("condition").orElse(null),
        innerId,
        directory,
        Collections.unmodifiableMap(config),
        node.location(),
        node.description().orElse(null));
  }

  private void refuse(YamlSection node, String key, String reason) {
    if (node.has(key)) {
      findings.error(node.locationOf(key), quote(key) + " has no effect here: " + reason);
    }
  }
}

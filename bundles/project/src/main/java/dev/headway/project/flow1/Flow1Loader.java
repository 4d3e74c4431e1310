package dev.headway.project.flow1;

import static dev.headway.project.text.MessageText.quote;

import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.Location;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import dev.headway.internal.run.FailureAction;
import dev.headway.project.archive.SourceFile;
import dev.headway.project.check.JobCheck;
import dev.headway.project.environment.ProjectSettings;
import dev.headway.project.finding.Findings;
import dev.headway.project.graph.EmbeddingCheck;
import dev.headway.project.graph.FlowFormat;
import dev.headway.project.graph.NodeDraft;
import dev.headway.project.graph.NodeLinker;
import dev.headway.project.keys.FlowParameters;
import dev.headway.project.keys.KeyUsage;
import dev.headway.project.keys.LayeredProperties;
import dev.headway.project.layout.ProjectLayout;
import dev.headway.project.limit.HeapGuard;
import dev.headway.project.limit.ProjectSizeLimits;
import dev.headway.project.limit.Quota;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Builds a project from {@code .job} and {@code .properties} files. */
public final class Flow1Loader {
  private static final String PARAMETERS_FILE = "param_override.properties";

  private final ProjectSettings settings;
  private final Findings findings;
  private final JobReader reader;
  private final LineCheck lineCheck;
  private final FolderProperties folders = new FolderProperties();
  private final Quota keyCount = new Quota(ProjectSizeLimits.KEYS, "keys");
  private final Quota jobCount = new Quota(ProjectSizeLimits.NODES, "jobs");
  private final List<NodeDraft> jobs = new ArrayList<>();
  private final Set<Integer> flowEnds = new TreeSet<>();
  private final Map<String, Property> flowNames = new LinkedHashMap<>();
  private Map<String, Property> parameters = Map.of();

  public Flow1Loader(
      ProjectSettings settings, JobCheck jobCheck, KeyUsage usage, Findings findings) {
    this.settings = settings;
    this.lineCheck = new LineCheck(usage, findings);
    this.findings = findings;
    this.reader = new JobReader(jobCheck, findings);
  }

  /**
   * Loads the files, which must be sorted by path. If there are errors, returns as much as could be
   * read.
   */
  public ProjectDefinition load(ProjectLayout layout, Collection<SourceFile> files)
      throws IOException {
    String parametersFile =
        layout.topFolder().map(folder -> folder + "/" + PARAMETERS_FILE).orElse(PARAMETERS_FILE);
    folders.add("", settings.defaults());
    Map<String, Property> ofParametersFile = Map.of();
    for (SourceFile file : files) {
      if (file.path().endsWith(ProjectLayout.PROPERTIES)) {
        Map<String, Property> properties = keysOf(file).orElse(Map.of());
        folders.add(file.folder(), properties);
        if (file.path().equals(parametersFile)) {
          ofParametersFile = properties;
        } else {
          FlowParameters.in(properties).values().stream()
              .findFirst()
              .ifPresent(
                  stray ->
                      findings.warning(
                          stray.origin(),
                          "A param.override key has no effect in this file. Move it to "
                              + parametersFile
                              + "."));
        }
      }
    }
    parameters = FlowParameters.in(settings.around(ofParametersFile));
    for (SourceFile file : files) {
      if (file.path().endsWith(ProjectLayout.JOB)) {
        addJob(file);
      }
    }
    NodeLinker linker = new NodeLinker(FlowFormat.FLOW_1, findings);
    flowEnds.addAll(linker.link(jobs));
    ProjectDefinition project = new ProjectDefinition(linker.nodes(), flows(), folders.byFolder());
    if (!flowNames.isEmpty()) {
      checkFlowNames(project);
      EmbeddingCheck.check(project, findings);
    }
    return project;
  }

  private Optional<Map<String, Property>> keysOf(SourceFile file) throws IOException {
    HeapGuard.requireFree(PropertiesFile.bytesToRead(file), file.line(0));
    Optional<Map<String, Property>> keys = PropertiesFile.read(file, findings, lineCheck);
    keyCount.use(keys.orElse(Map.of()).size(), file.line(0));

    return keys;
  }

  private void addJob(SourceFile file) throws IOException {
    jobCount.use(1, file.line(0));
    Optional<Map<String, Property>> own = keysOf(file);
    if (own.isEmpty()) {
      jobs.add(JobReader.unreadable(file));
      return;
    }
    LayeredProperties visible =
        folders.inheritedIn(file.folder()).with(settings.ofEnvironment()).with(own.get());
    NodeDraft job = reader.read(file, own.get(), visible);
    if (visible.isTrue("root.node")) {
      flowEnds.add(jobs.size());
    }
    Property flowName = job.flowId() == null ? null : visible.unlessBlank(JobReader.FLOW_NAME);
    if (flowName != null) {
      flowNames.put(file.path(), flowName);
    }
    jobs.add(job);
  }

  private Map<String, FlowDefinition> flows() {
    Map<String, FlowDefinition> flows = new LinkedHashMap<>();
    Map<String, Property> config = new LinkedHashMap<>(settings.ofEnvironment());
    // A run reads this key from its flow's config, and never from a folder.
    Optional.ofNullable(settings.defaults().get(FailureAction.CONFIG_KEY))
        .ifPresent(action -> config.putIfAbsent(FailureAction.CONFIG_KEY, action));
    // The stored form repeats the parameters and the config for each flow.
    keyCount.use((long) parameters.size() * flowEnds.size(), Location.of(PARAMETERS_FILE));
    keyCount.use((long) config.size() * flowEnds.size(), Location.of(ProjectLayout.SETTINGS));
    Map<String, Property> shared = Collections.unmodifiableMap(config);
    for (Integer end : flowEnds) {
      String id = jobs.get(end).name();
      flows.putIfAbsent(
          id,
          new FlowDefinition(
              id, true, List.of(end), shared, parameters, null, jobs.get(end).description(), null));
    }
    return Collections.unmodifiableMap(flows);
  }

  private void checkFlowNames(ProjectDefinition project) {
    Set<String> jobNames = jobs.stream().map(NodeDraft::name).collect(Collectors.toSet());
    for (Property flowName : flowNames.values()) {
      String name = flowName.value().strip();
      if (project.flows().containsKey(name)) {
        continue;
      }
      if (jobNames.contains(name)) {
        findings.error(
            flowName.origin(),
            String.format(
                "'flow.name' is %s, which names no flow, because other jobs depend on it."
                    + " Name the flow's last job, or add root.node=true to %s.",
                quote(name), quote(name)));
      } else {
        findings.error(
            flowName.origin(),
            String.format(
                "'flow.name' is %s, but the project has no such flow. Name the last job of"
                    + " the flow to embed.",
                quote(name)),
            name,
            project.flows().keySet());
      }
    }
  }
}

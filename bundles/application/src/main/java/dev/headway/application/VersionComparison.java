package dev.headway.application;

import dev.headway.core.RefusedException;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.ProjectVersion;
import dev.headway.core.project.Property;
import dev.headway.internal.io.Hashes;
import dev.headway.internal.project.ProjectFile;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.project.UploadChange;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compares an upload with the version that it would replace. */
record VersionComparison(ProjectReader reader, StoredArchives archives) {

  /** Returns the files that differ. An empty folder counts as a file whose name ends in a slash. */
  List<UploadChange> files(Optional<ProjectVersion> latest, Path archive) {
    try {
      return UploadChange.between(
          latest.map(version -> archives.read(version, this::filesOf)).orElse(Map.of()),
          filesOf(archive));
    } catch (IOException e) {
      throw RefusedException.unavailable("Headway cannot read the archive: " + e.getMessage(), e);
    }
  }

  private Map<String, ProjectFile> filesOf(Path archive) throws IOException {
    Map<String, ProjectFile> files = new HashMap<>();
    reader.files(archive).forEach(file -> files.put(file.path(), file));
    reader
        .emptyFolders(archive)
        .forEach(folder -> files.put(folder + "/", new ProjectFile(folder, 0, 0, false)));
    return files;
  }

  /** Returns the flows whose definitions differ, other than in comments and in the layout. */
  static List<UploadChange> flows(ProjectDefinition before, ProjectDefinition after) {
    return UploadChange.between(digestsOf(before), digestsOf(after));
  }

  private static Map<String, String> digestsOf(ProjectDefinition project) {
    Map<String, String> ofFolders = new HashMap<>();
    List<String> ofNodes =
        project.nodes().stream()
            .map(
                node ->
                    digest(
                        node.name(),
                        node.type(),
                        node.parents().stream()
                            .map(parent -> project.nodes().get(parent).name())
                            .sorted()
                            .toList(),
                        node.condition(),
                        node.description(),
                        node.directory(),
                        Property.values(node.properties()),
                        ofFolders.computeIfAbsent(
                            node.directory(),
                            folder -> digest(Property.values(project.inheritedIn(folder))))))
            .toList();
    Map<String, String> ofFlows = new HashMap<>();
    project.flows().values().forEach(flow -> digestOf(flow, project, ofNodes, ofFlows));
    ofFlows.keySet().retainAll(Set.copyOf(project.runnableFlows()));
    return ofFlows;
  }

  private static String digestOf(
      FlowDefinition flow,
      ProjectDefinition project,
      List<String> ofNodes,
      Map<String, String> known) {
    String digest = known.get(flow.id());
    if (digest == null) {
      digest =
          digest(
              flow.description(),
              Property.values(flow.config()),
              Property.values(flow.parameters()),
              Optional.ofNullable(flow.trigger())
                  .map(
                      trigger ->
                          List.of(trigger.cron(), trigger.maxWaitMinutes(), trigger.dependencies()))
                  .orElse(null),
              Optional.ofNullable(flow.declaredParameters())
                  .map(
                      declared ->
                          declared.stream()
                              .map(
                                  one ->
                                      digest(
                                          one.name(),
                                          one.type(),
                                          one.isRequired(),
                                          one.description(),
                                          one.choices(),
                                          one.pattern()))
                              .toList())
                  .orElse(null),
              Arrays.stream(project.members(flow))
                  .mapToObj(
                      member ->
                          ofNodes.get(member)
                              + project
                                  .embeddedFlow(project.nodes().get(member))
                                  .map(inner -> digestOf(inner, project, ofNodes, known))
                                  .orElse(""))
                  .sorted()
                  .toList());
      known.put(flow.id(), digest);
    }
    return digest;
  }

  private static String digest(@Nullable Object... parts) {
    return Hashes.of(Arrays.toString(parts));
  }
}

package dev.headway.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.project.Finding;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.internal.project.ProjectLimits;
import dev.headway.internal.project.ProjectReport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Wraps a project report with the queries and assertions that tests need. */
record ReadResult(ProjectReport report) {
  static ReadResult of(Path archive) throws IOException {
    return new ReadResult(
        new ArchiveProjectReader()
            .read(archive, TestProject.TYPES, Set.of(), ProjectLimits.DEFAULT));
  }

  ProjectDefinition definition() {
    return report.definition();
  }

  List<String> flows() {
    return definition().runnableFlows();
  }

  FlowDefinition flow(String id) {
    return definition().flows().get(id);
  }

  NodeDefinition node(String name) {
    return definition().nodes().stream()
        .filter(node -> node.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  String value(String node, String key) {
    return node(node).properties().get(key).value();
  }

  List<String> parents(String node) {
    return names(node(node).parents().stream());
  }

  List<String> members(String flow) {
    return names(Arrays.stream(definition().members(flow(flow))).boxed());
  }

  List<String> errors() {
    return report.findings().stream().filter(Finding::isError).map(Finding::toString).toList();
  }

  /** Asserts that the project is refused, for one reason. */
  void hasOneError(String location, String... fragments) {
    assertThat(errors())
        .singleElement()
        .asString()
        .startsWith(location + ": error: ")
        .contains(fragments);
    assertThat(definition()).isEqualTo(ProjectDefinition.EMPTY);
  }

  /** Asserts that the project is accepted, with one warning. */
  void hasOneWarning(String location, String... fragments) {
    assertThat(report.findings())
        .singleElement()
        .asString()
        .startsWith(location + ": warning: ")
        .contains(fragments);
  }

  private List<String> names(Stream<Integer> positions) {
    return positions.map(position -> definition().nodes().get(position).name()).sorted().toList();
  }
}

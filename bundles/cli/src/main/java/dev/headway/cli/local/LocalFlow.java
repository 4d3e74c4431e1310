package dev.headway.cli.local;

import dev.headway.cli.report.TextFormat;
import dev.headway.core.RefusedException;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.internal.project.FlowNode;
import dev.headway.internal.project.FlowOrder;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.project.ProjectReport;
import dev.headway.internal.run.RunOptions;
import dev.headway.runtime.LocalCluster;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One flow of the valid project that a local command has loaded into its cluster. */
public record LocalFlow(
    Project project, Path archive, ProjectReport report, FlowDefinition flow, FlowOrder order) {

  /**
   * Loads a project, prints its findings, and refuses it if it has errors.
   *
   * @param name the flow's name, which may be null if the project has only one
   * @param given the options whose keys need no definition in the project
   */
  public static LocalFlow load(
      LocalCluster cluster,
      Path source,
      Optional<String> environment,
      @Nullable String name,
      RunOptions given,
      PrintWriter errors)
      throws IOException, InterruptedException {
    Set<String> keys = new HashSet<>(given.parameters().keySet());
    given.nodeProperties().values().forEach(properties -> keys.addAll(properties.keySet()));
    Path archive = cluster.archiveOf(source);
    ProjectCatalog.Upload upload = cluster.upload(source, archive, keys, environment);
    upload.report().findings().forEach(errors::println);
    errors.flush();
    ValidationSummary summary = new ValidationSummary(upload.report());
    if (!summary.isRunnable()) {
      throw RefusedException.invalid(summary.sentence());
    }
    FlowDefinition flow = choose(upload.report().definition(), name);
    return new LocalFlow(
        upload.project(),
        archive,
        upload.report(),
        flow,
        new FlowOrder(upload.report().definition(), flow));
  }

  private static FlowDefinition choose(ProjectDefinition project, @Nullable String name) {
    List<String> flows = project.runnableFlows();
    if (name == null && flows.size() > 1) {
      throw RefusedException.invalid(
          "The project has %d flows. Name one: %s."
              .formatted(flows.size(), TextFormat.list(flows)));
    }
    String wanted = name == null ? flows.get(0) : name;
    return project
        .runnableFlow(wanted)
        .orElseThrow(
            () ->
                RefusedException.notFound(
                    "The project has no flow named '%s'. Its flows: %s."
                        .formatted(wanted, TextFormat.list(flows))));
  }

  /** Returns the node with a nested id, or the only node that has this name. */
  public FlowNode node(String name) {
    List<FlowNode> named =
        order.all().containsKey(name)
            ? List.of(order.all().get(name))
            : order.all().values().stream()
                .filter(node -> node.definition().name().equals(name))
                .toList();
    if (named.size() == 1) {
      return named.get(0);
    }
    throw RefusedException.notFound(
        named.isEmpty()
            ? "Flow %s has no job named '%s'. Its jobs: %s."
                .formatted(flow.id(), name, TextFormat.list(order.all().keySet(), 30))
            : "Flow %s has several jobs named '%s'. Name one: %s."
                .formatted(
                    flow.id(),
                    name,
                    TextFormat.list(named.stream().map(FlowNode::nestedId).toList())));
  }

  /**
   * Refuses jobs of an unknown type at once. A server would let such a job wait, but in a local run
   * no other worker will arrive.
   */
  public void requireJobTypes(Set<String> jobs, List<JobTypeDescription> installed, String advice) {
    Set<String> types =
        installed.stream()
            .map(JobTypeDescription::name)
            .collect(Collectors.toCollection(TreeSet::new));
    List<String> unknown =
        order
            .jobs()
            .filter(
                job -> jobs.contains(job.nestedId()) && !types.contains(job.definition().type()))
            .map(job -> job.nestedId() + " (" + job.definition().type() + ")")
            .toList();
    if (!unknown.isEmpty()) {
      throw RefusedException.invalid(
          "No job type is installed for %s. The installed types are %s.%s"
              .formatted(TextFormat.list(unknown), String.join(", ", types), advice));
    }
  }

  /** Returns a phrase that names the environment, with a space before it, or the empty string. */
  public String inEnvironment() {
    return new ValidationSummary(report).inEnvironment();
  }
}

package dev.headway.triggers.interval;

import static java.util.Objects.requireNonNull;

import dev.headway.core.project.ProjectDefinition;
import dev.headway.internal.project.ConditionParser;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.store.ProjectStore;
import dev.headway.internal.store.TriggerStore;
import dev.headway.internal.trigger.Schedule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * Determines which intervals of a flow are done. Every part of Headway that needs to know uses this
 * service.
 */
@Component(service = IntervalCompletion.class)
public final class IntervalCompletion {
  private final TriggerStore store;
  private final ProjectStore projects;
  private final ProjectCatalog catalog;
  private final ConditionParser conditions;

  @Activate
  public IntervalCompletion(
      @Reference TriggerStore store,
      @Reference ProjectStore projects,
      @Reference ProjectCatalog catalog,
      @Reference ConditionParser conditions) {
    this.store = store;
    this.projects = projects;
    this.catalog = catalog;
    this.conditions = conditions;
  }

  public IntervalEvaluator of(Schedule schedule) {
    return of(schedule.projectId(), schedule.flow(), schedule.options());
  }

  /**
   * Returns an evaluator for one query or one batch of queries. It caches the graphs that it reads,
   * so it should not be kept.
   *
   * @param options the options of the flow's schedule, or the defaults if it has none
   */
  public IntervalEvaluator of(long projectId, String flow, RunOptions options) {
    Map<Integer, List<CompletionNode>> graphs = new HashMap<>();
    return new IntervalEvaluator(
        store,
        projectId,
        flow,
        new DisabledNodes(Set.copyOf(options.disabled())),
        new SameWorkFilter(options.values(), () -> store.optionsOfSchedules(projectId, flow)),
        version -> graphs.computeIfAbsent(version, any -> graph(projectId, flow, version)));
  }

  private List<CompletionNode> graph(long projectId, String flow, int version) {
    ProjectDefinition project =
        catalog
            .find(projectId)
            .filter(latest -> latest.version() == version)
            .map(catalog::definition)
            .orElseGet(() -> projects.definition(projectId, version));
    return CompletionNode.of(project, requireNonNull(project.flows().get(flow)), "", conditions);
  }
}

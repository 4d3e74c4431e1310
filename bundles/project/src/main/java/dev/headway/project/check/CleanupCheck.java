package dev.headway.project.check;

import static dev.headway.project.text.MessageText.quote;

import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import dev.headway.internal.project.Condition.Macro;
import dev.headway.internal.run.FailureAction;
import dev.headway.project.condition.DefaultConditionParser;
import dev.headway.project.finding.Findings;
import dev.headway.project.graph.DependencyGraph;
import dev.headway.project.keys.LayeredProperties;
import dev.headway.project.limit.StepBudget;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Warns about a node that is meant to run after a failure, but that the flow's failure action would
 * cancel first. A run continues after a failure only if every child of the failed job has a
 * condition that handles it.
 */
public final class CleanupCheck {
  private static final Set<Macro> AFTER_FAILURE =
      Set.of(Macro.ALL_DONE, Macro.ONE_FAILED, Macro.ALL_FAILED);

  private final ProjectDefinition project;
  private final Findings findings;
  private final Map<String, Macro> macros = new HashMap<>();
  private final Set<Integer> reported = new HashSet<>();
  private final StepBudget budget = new StepBudget(3_000_000);

  public CleanupCheck(ProjectDefinition project, Findings findings) {
    this.project = project;
    this.findings = findings;
  }

  public void check() {
    boolean anyCleanup = false;
    for (NodeDefinition node : project.nodes()) {
      anyCleanup |= AFTER_FAILURE.contains(macroOf(node));
    }
    for (FlowDefinition flow : project.flows().values()) {
      FailureAction action = failureAction(flow);
      if (anyCleanup && flow.runnable() && action != FailureAction.FINISH_ALL_POSSIBLE) {
        check(flow, LayeredProperties.NONE.with(flow.config()).with(flow.parameters()), action);
      }
    }
  }

  private FailureAction failureAction(FlowDefinition flow) {
    Property written = flow.config().get(FailureAction.CONFIG_KEY);
    if (written == null || written.value().isBlank()) {
      return FailureAction.FINISH_CURRENTLY_RUNNING;
    }
    Optional<FailureAction> action = FailureAction.named(written.value());
    if (action.isEmpty()) {
      findings.error(
          written.origin(),
          String.format(
              "'failure.action' is %s, which is unknown. Write"
                  + " finishCurrent, finishPossible or cancelImmediately.",
              quote(written.value())),
          written.value(),
          Arrays.stream(FailureAction.values())
              .flatMap(
                  known -> Stream.of(known.requestName(), known.name().toLowerCase(Locale.ROOT)))
              .toList());
    }
    return action.orElse(FailureAction.FINISH_CURRENTLY_RUNNING);
  }

  private void check(FlowDefinition flow, LayeredProperties inherited, FailureAction action) {
    if (budget.isExhausted()) {
      return;
    }
    int[] members = project.members(flow);
    int[][] parents = new int[members.length][];
    boolean[] unhandled = new boolean[members.length];
    for (int index = 0; index < members.length; index++) {
      NodeDefinition node = project.nodes().get(members[index]);
      budget.spend(1L + node.parents().size());
      parents[index] =
          node.parents().stream()
              .mapToInt(parent -> Arrays.binarySearch(members, parent))
              .toArray();
      for (int parent : parents[index]) {
        unhandled[parent] |= macroOf(node) == Macro.ALL_SUCCESS;
      }
    }
    // For each member, the member itself or an ancestor whose failure would fail the run.
    @Nullable NodeDefinition[] failingNodes = new NodeDefinition[members.length];
    for (int index : new DependencyGraph(parents).parentsFirst()) {
      NodeDefinition node = project.nodes().get(members[index]);
      NodeDefinition failingNode = null;
      for (int parent : parents[index]) {
        failingNode = failingNode == null ? failingNodes[parent] : failingNode;
      }
      if (failingNode != null
          && AFTER_FAILURE.contains(macroOf(node))
          && reported.add(members[index])) {
        report(node, failingNode, action);
      }
      // A failure inside an embedded flow fails the run, whatever follows that flow.
      boolean failsRun = node.flowId() != null || (unhandled[index] && canFail(node, inherited));
      failingNodes[index] = failsRun ? node : failingNode;
      project
          .embeddedFlow(node)
          .filter(inner -> !inner.runnable())
          .ifPresent(inner -> check(inner, inherited.with(node.properties()), action));
    }
  }

  private boolean canFail(NodeDefinition job, LayeredProperties inherited) {
    String key = "job.succeed.on.failure";
    LayeredProperties keys = inherited.with(job.properties());
    if (keys.get(key) == null && !project.directories().isEmpty()) {
      Map<String, Property> fromFolders = project.inheritedIn(job.directory());
      budget.spend(fromFolders.size() / 8);
      keys = LayeredProperties.NONE.with(fromFolders);
    }
    return !job.type().equals("noop") && !keys.isTrue(key);
  }

  private void report(NodeDefinition node, NodeDefinition failingNode, FailureAction action) {
    findings.warning(
        node.location(),
        String.format(
            "%s has the condition %s, but if %s fails, the run fails, and the failure"
                + " action %s cancels it all the same. Start the run with the failure action"
                + " finishPossible, or in a .flow file set 'failure.action: finishPossible' in"
                + " the top-level config.",
            quote(node.name()),
            macroOf(node).name().toLowerCase(Locale.ROOT),
            quote(failingNode.name()),
            action.requestName()));
  }

  private Macro macroOf(NodeDefinition node) {
    String condition = node.condition();
    return condition == null
        ? Macro.ALL_SUCCESS
        : macros.computeIfAbsent(condition, CleanupCheck::parseMacro);
  }

  private static Macro parseMacro(String condition) {
    try {
      return new DefaultConditionParser().parse(condition).macro();
    } catch (IllegalArgumentException reportedByTheLinker) {
      return Macro.ALL_SUCCESS;
    }
  }
}

package dev.headway.project.graph;

import static dev.headway.project.text.MessageText.quote;

import dev.headway.core.project.Property;
import dev.headway.internal.project.Condition;
import dev.headway.project.condition.DefaultConditionParser;
import dev.headway.project.condition.ParsedCondition;
import dev.headway.project.finding.Findings;
import dev.headway.project.limit.StepBudget;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Checks that conditions parse, and that the jobs whose outputs they read can have ended before
 * they are evaluated.
 */
final class ConditionCheck {
  private final FlowFormat format;
  private final Findings findings;
  private final StepBudget budget = new StepBudget(5_000_000);

  /** Many Flow 1.0 jobs can inherit one condition, so each condition is checked only once. */
  private final Set<Property> checked = Collections.newSetFromMap(new IdentityHashMap<>());

  ConditionCheck(FlowFormat format, Findings findings) {
    this.format = format;
    this.findings = findings;
  }

  void check(NodeDraft node, int index, Map<String, Integer> siblings, DependencyGraph graph) {
    Property condition = node.condition();
    if (condition == null || !checked.add(condition)) {
      return;
    }
    for (String job : jobsReadBy(condition)) {
      Integer source = siblings.get(job);
      if (source == null) {
        findings.error(
            condition.origin(),
            String.format(
                "'condition' reads an output of %s, but no %s has that name. Correct the"
                    + " name.",
                quote(job), format.sibling()),
            job,
            siblings.keySet());
      } else if (format == FlowFormat.FLOW_2 && graph.dependsOn(source, index, budget)) {
        findings.error(
            condition.origin(),
            String.format(
                "'condition' reads an output of %s, which runs only after %s. Read the output"
                    + " of a job that runs before it.",
                quote(job), quote(node.name())));
      } else if (format == FlowFormat.FLOW_2
          && !graph.dependsOn(index, source, budget)
          && !budget.isExhausted()) {
        findings.warning(
            condition.origin(),
            String.format(
                "'condition' reads an output of %s, but %s does not wait for it, and fails if its"
                    + " turn comes first. Add %s to 'dependsOn'.",
                quote(job), quote(node.name()), quote(job)));
      }
    }
  }

  private List<String> jobsReadBy(Property condition) {
    try {
      ParsedCondition parsed = new DefaultConditionParser().parse(condition.value());
      parsed
          .typeError()
          .ifPresent(
              error -> findings.error(condition.origin(), "'condition' is not valid. " + error));
      return parsed.outputs().stream().map(Condition.Output::job).distinct().toList();
    } catch (IllegalArgumentException invalid) {
      findings.error(condition.origin(), "'condition' is not valid. " + invalid.getMessage());
      return List.of();
    }
  }
}

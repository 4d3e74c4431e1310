package dev.headway.jobtracker.simulation;

import static dev.headway.core.run.Status.CANCELLED;
import static dev.headway.core.run.Status.DISABLED;
import static dev.headway.core.run.Status.FAILED;
import static dev.headway.core.run.Status.FAILED_FINISHING;
import static dev.headway.core.run.Status.FAILED_SUCCEEDED;
import static dev.headway.core.run.Status.KILLED;
import static dev.headway.core.run.Status.KILLING;
import static dev.headway.core.run.Status.PREPARING;
import static dev.headway.core.run.Status.QUEUED;
import static dev.headway.core.run.Status.READY;
import static dev.headway.core.run.Status.RUNNING;
import static dev.headway.core.run.Status.SKIPPED;
import static dev.headway.core.run.Status.SUCCEEDED;

import dev.headway.core.run.Status;
import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.fake.NodeSpec;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A reference model of a run's rules, written as simply as possible and sharing no code with the
 * JobTracker. After each event it re-examines every node until nothing changes.
 */
final class ModelRun {
  final ModelNode top;
  private final Map<String, ModelNode> byId = new LinkedHashMap<>();
  private final FailureAction onFailure;
  private boolean hasLostDirectory;

  ModelRun(NodeSpec flow, RunOptions options) {
    top = new ModelNode(flow, null);
    onFailure = options.failureAction();
    top.withDescendants().forEach(node -> byId.put(node.id, node));
    options.disabled().forEach(id -> node(id).status = DISABLED);
    top.status = PREPARING;
    propagate();
  }

  ModelNode node(String nestedId) {
    return byId.get(nestedId);
  }

  Collection<ModelNode> nodes() {
    return byId.values();
  }

  void started(ModelNode job) {
    job.status = RUNNING;
    if (top.status == PREPARING) {
      top.status = RUNNING;
    }
  }

  void ended(ModelNode job, Outcome outcome, long now) {
    if (outcome.kind() == Outcome.Kind.SUCCEEDED) {
      job.status = SUCCEEDED;
      job.ownVerdict = Optional.ofNullable(outcome.outputs().get("verdict"));
    } else if (outcome.kind() == Outcome.Kind.KILLED && job.status == KILLING) {
      job.status = KILLED;
    } else if (job.property("job.succeed.on.failure", "false").equals("true")) {
      job.status = FAILED_SUCCEEDED;
    } else if (startsNewWork() && job.attempt < Integer.parseInt(job.property("retries", "0"))) {
      job.status = QUEUED;
      job.attempt++;
      job.notBefore = now + Long.parseLong(job.property("retry.backoff", "0"));
    } else {
      job.status = FAILED;
      if (job.children().isEmpty()
          || job.children().stream().anyMatch(child -> child.macro().equals("all_success"))) {
        failFlowsAround(List.of(job));
      }
    }
    propagate();
  }

  private void failFlowsAround(List<ModelNode> failed) {
    for (ModelNode node : failed) {
      for (ModelNode flow = node.flow; flow != null; flow = flow.flow) {
        if (flow.status != KILLING) {
          flow.status = FAILED_FINISHING;
        }
      }
    }
    if (onFailure == FailureAction.CANCEL_ALL) {
      cancel();
    }
  }

  /** Returns whether losing the run's worker fails the run. */
  boolean needsItsDirectory() {
    return top.status != KILLING
        && nodes().stream()
            .anyMatch(
                node ->
                    !node.spec.isFlow()
                        && !node.spec.type().equals("noop")
                        && List.of(SUCCEEDED, FAILED_SUCCEEDED, FAILED).contains(node.status));
  }

  void loseDirectory() {
    hasLostDirectory = true;
    for (ModelNode node : nodes()) {
      if (isOpen(node)) {
        node.status = FAILED_FINISHING;
      } else if (node.status == RUNNING || node.status == QUEUED) {
        node.status = FAILED;
      }
    }
    propagate();
  }

  void cancel() {
    if (top.hasEnded()) {
      return;
    }
    top.status = KILLING;
    for (ModelNode node : nodes()) {
      if (node.status == RUNNING) {
        node.status = KILLING;
      } else if (node.status == QUEUED) {
        node.status = KILLED;
      }
    }
    propagate();
  }

  private boolean startsNewWork() {
    return !hasLostDirectory
        && top.status != KILLING
        && (top.status != FAILED_FINISHING || onFailure == FailureAction.FINISH_ALL_POSSIBLE);
  }

  private void propagate() {
    for (boolean changed = true; changed; ) {
      changed = false;
      for (ModelNode node : nodes()) {
        Status before = node.status;
        if (isDue(node)) {
          startOrEnd(node);
        } else if (isOpen(node) && node.endNodes().stream().allMatch(ModelNode::hasEnded)) {
          node.status = result(node);
        }
        changed |= node.status != before;
      }
    }
    // The only nodes that are still due are those whose conditions cannot be evaluated.
    List<ModelNode> undecided = nodes().stream().filter(ModelRun::isDue).toList();
    if (!undecided.isEmpty()) {
      undecided.forEach(node -> node.status = FAILED);
      failFlowsAround(undecided);
      propagate();
    }
  }

  private static boolean isDue(ModelNode node) {
    return (node.status == READY || node.status == DISABLED)
        && isOpen(node.flow)
        && node.parents().stream().allMatch(ModelNode::hasEnded);
  }

  private static boolean isOpen(ModelNode node) {
    return node.spec.isFlow()
        && node.status != READY
        && node.status != DISABLED
        && !node.hasEnded();
  }

  private void startOrEnd(ModelNode node) {
    if (node.status == DISABLED) {
      node.status = SKIPPED;
    } else if (!startsNewWork()) {
      node.status = CANCELLED;
      // A node below a branch that was not taken would not have run anyway.
      node.cancelledByStop = node.macroHolds() || !node.macro().equals("all_success");
    } else if (!node.macroHolds() || !node.textHolds()) {
      node.status = CANCELLED;
    } else if (node.comparedNode()
        .filter(other -> other.status == SUCCEEDED && other.verdict().isEmpty())
        .isPresent()) {
      return;
    } else if (node.comparedNode()
        .filter(other -> !other.verdict().equals(Optional.of("yes")))
        .isPresent()) {
      node.status = CANCELLED;
    } else {
      node.status = node.spec.isFlow() ? RUNNING : QUEUED;
    }
  }

  private static Status result(ModelNode flow) {
    return switch (flow.status) {
      case FAILED_FINISHING -> FAILED;
      case KILLING -> KILLED;
      default -> resultOfUnstoppedFlow(flow);
    };
  }

  private static Status resultOfUnstoppedFlow(ModelNode flow) {
    List<ModelNode> unhandled =
        flow.withDescendants().skip(1).filter(ModelNode::isUnhandledFailure).toList();
    boolean hasCleanUp =
        unhandled.stream()
            .flatMap(node -> node.children().stream())
            .anyMatch(child -> child.macro().equals("all_done"));
    if (flow.endNodes().stream().anyMatch(ModelNode::isAffectedByFailure)) {
      return flow.flow == null && hasCleanUp ? FAILED : KILLED;
    }
    flow.continuedAfterFailure = !unhandled.isEmpty();
    return flow.continuedAfterFailure ? FAILED : SUCCEEDED;
  }
}

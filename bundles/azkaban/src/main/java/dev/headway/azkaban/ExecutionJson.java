package dev.headway.azkaban;

import dev.headway.internal.run.FlowRetry;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.run.RunSummary;
import dev.headway.internal.run.RunView;
import dev.headway.internal.worker.AttemptDetails;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes a run's nodes in Azkaban's JSON format. Headway's {@code reason} and the attempt's details
 * are added where there are any.
 */
final class ExecutionJson {
  private ExecutionJson() {}

  /** Adds the members of the reply to {@code fetchexecflow}. */
  static void addRun(RunView view, AjaxReply answer) {
    RunSummary run = view.summary();
    answer
        .with("execid", run.id())
        .with("project", view.project().projectName())
        .with("projectId", run.projectId())
        .with("submitUser", run.submitUser())
        .with("submitTime", run.submitTime());
    addWhole(view.flow(), answer);
    if (!view.retry().equals(FlowRetry.NEVER)) {
      answer.with("retries", retries(view.retry(), run).members());
    }
  }

  /**
   * Azkaban separately counts the retries that its container platform requests. Headway has none,
   * so the system-defined counts are 0.
   */
  private static AjaxReply retries(FlowRetry retry, RunSummary run) {
    return new AjaxReply()
        .with(
            "allowedStatuses",
            Stream.of(retry.onFailure() ? "FAILED" : "", retry.onLoss() ? "EXECUTION_STOPPED" : "")
                .filter(status -> !status.isEmpty())
                .collect(Collectors.joining(",")))
        .with("strategy", retry.skipsSucceeded() ? "disableSucceededNodes" : "retryAsNew")
        .with("userDefinedMax", retry.most())
        .with("userDefinedCount", run.lineage().retry())
        .with("systemDefinedMax", 0)
        .with("systemDefinedCount", 0)
        .with("rootExecutionID", run.lineage().root())
        .with("parentExecutionID", run.lineage().parent())
        .with("childExecutionID", run.retriedAs());
  }

  /** For {@code fetchExecJobStats}: what the job's engine reported, if anything. */
  static void addStatistics(NodeView job, AjaxReply answer) {
    answer.withEach(
        "jobStats",
        Stream.of(job.details()).filter(AttemptDetails::hasProgress),
        details -> addDetails(details, new AjaxReply()));
  }

  private static AjaxReply addWhole(NodeView node, AjaxReply answer) {
    answer
        .with("nestedId", node.nestedId())
        .with("type", node.type())
        .withIfAny("in", node.parents())
        .withIfAny("condition", node.condition());
    addProgress(node, answer);
    if (node.flowId() != null) {
      answer
          .with("flow", node.flowId())
          .with("flowId", node.flowId())
          .with(
              "nodes",
              node.nodes().stream()
                  .map(inner -> addWhole(inner, new AjaxReply()).members())
                  .toList());
    }
    return answer;
  }

  /** For {@code fetchexecflowupdate}, from a view that holds only what changed. */
  static AjaxReply addChanges(NodeView node, AjaxReply answer) {
    addProgress(node, answer);
    if (!node.nodes().isEmpty()) {
      answer
          .with("flow", node.flowId())
          .with(
              "nodes",
              node.nodes().stream()
                  .map(inner -> addChanges(inner, new AjaxReply()).members())
                  .toList());
    }
    return answer;
  }

  private static void addProgress(NodeView node, AjaxReply answer) {
    answer
        .with("id", node.id())
        .with("status", node.status().name())
        .withIfAny("reason", node.reason())
        .with("attempt", node.attempt())
        .with("startTime", node.startTime())
        .with("endTime", node.endTime())
        .with("updateTime", node.updateTime())
        .withIfAny(
            "pastAttempts",
            node.pastAttempts().stream().map(past -> attempt(past).members()).toList());
    addDetails(node.details(), answer);
  }

  private static AjaxReply attempt(NodeView.PastAttempt past) {
    return addDetails(past.details(), new AjaxReply())
        .with("attempt", past.attempt())
        .with("status", past.status().name())
        .with("startTime", past.startTime())
        .with("endTime", past.endTime());
  }

  private static AjaxReply addDetails(AttemptDetails details, AjaxReply answer) {
    return answer
        .withIfAny("typeVersion", details.typeVersion())
        .withIfAny("percent", details.percent())
        .withIfAny("trackingUrl", details.link())
        .withIfAny("counters", details.counters().isEmpty() ? null : details.counters())
        .withIfAny("applications", details.applications());
  }
}

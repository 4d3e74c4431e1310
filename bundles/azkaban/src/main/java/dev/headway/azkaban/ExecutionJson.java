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
  static void addRun(RunView view, AjaxReply reply) {
    RunSummary run = view.summary();
    reply
        .with("execid", run.id())
        .with("project", view.project().projectName())
        .with("projectId", run.projectId())
        .with("submitUser", run.submitUser())
        .with("submitTime", run.submitTime());
    addNode(view.flow(), reply);
    if (!view.retry().equals(FlowRetry.NEVER)) {
      reply.with("retries", retries(view.retry(), run).members());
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
        .with("userDefinedMax", retry.maxRetries())
        .with("userDefinedCount", run.lineage().retry())
        .with("systemDefinedMax", 0)
        .with("systemDefinedCount", 0)
        .with("rootExecutionID", run.lineage().root())
        .with("parentExecutionID", run.lineage().parent())
        .with("childExecutionID", run.retriedAs());
  }

  /** For {@code fetchExecJobStats}: what the job's engine reported, if anything. */
  static void addStatistics(NodeView job, AjaxReply reply) {
    reply.withEach(
        "jobStats",
        Stream.of(job.details()).filter(AttemptDetails::hasProgress),
        details -> addDetails(details, new AjaxReply()));
  }

  private static AjaxReply addNode(NodeView node, AjaxReply reply) {
    reply
        .with("nestedId", node.nestedId())
        .with("type", node.type())
        .withIfPresent("in", node.parents())
        .withIfPresent("condition", node.condition());
    addProgress(node, reply);
    if (node.flowId() != null) {
      reply
          .with("flow", node.flowId())
          .with("flowId", node.flowId())
          .with(
              "nodes",
              node.nodes().stream()
                  .map(inner -> addNode(inner, new AjaxReply()).members())
                  .toList());
    }
    return reply;
  }

  /** For {@code fetchexecflowupdate}, from a view that holds only what changed. */
  static AjaxReply addChanges(NodeView node, AjaxReply reply) {
    addProgress(node, reply);
    if (!node.nodes().isEmpty()) {
      reply
          .with("flow", node.flowId())
          .with(
              "nodes",
              node.nodes().stream()
                  .map(inner -> addChanges(inner, new AjaxReply()).members())
                  .toList());
    }
    return reply;
  }

  private static void addProgress(NodeView node, AjaxReply reply) {
    reply
        .with("id", node.id())
        .with("status", node.status().name())
        .withIfPresent("reason", node.reason())
        .with("attempt", node.attempt())
        .with("startTime", node.startTime())
        .with("endTime", node.endTime())
        .with("updateTime", node.updateTime())
        .withIfPresent(
            "pastAttempts",
            node.pastAttempts().stream().map(past -> attempt(past).members()).toList());
    addDetails(node.details(), reply);
  }

  private static AjaxReply attempt(NodeView.PastAttempt past) {
    return addDetails(past.details(), new AjaxReply())
        .with("attempt", past.attempt())
        .with("status", past.status().name())
        .with("startTime", past.startTime())
        .with("endTime", past.endTime());
  }

  private static AjaxReply addDetails(AttemptDetails details, AjaxReply reply) {
    return reply
        .withIfPresent("typeVersion", details.typeVersion())
        .withIfPresent("percent", details.percent())
        .withIfPresent("trackingUrl", details.link())
        .withIfPresent("counters", details.counters().isEmpty() ? null : details.counters())
        .withIfPresent("applications", details.applications());
  }
}

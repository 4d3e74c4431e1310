package dev.headway.azkaban;

import static java.util.Objects.requireNonNullElse;

import dev.headway.application.RunService;
import dev.headway.internal.run.MailOptions;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.Sla;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.secret.SecretParameters;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a run's options in the format of {@code flowInfo}. */
final class ExecutionOptionsJson {
  private ExecutionOptionsJson() {}

  static void add(RunService.RunDetails run, AjaxReply reply) {
    RunOptions options = run.view().summary().options();
    MailOptions mail = options.mail();
    Map<String, String> parameters = SecretParameters.shown(options.parameters(), run.masks());
    Map<String, Map<String, String>> byNode = new TreeMap<>();
    options
        .nodeProperties()
        .forEach((node, properties) -> byNode.put(node, run.masks().apply(properties)));
    if (!parameters.isEmpty()) {
      byNode.put(RunOptionsForm.TOP_FLOW, parameters);
    }
    long follows = run.view().summary().lineage().follows();
    addRecipients(mail, run.view().flowSettings(), reply);
    reply
        .with("successEmailsOverride", mail.success() != null)
        .with("failureEmailsOverride", mail.failure() != null)
        .with("notifyFailureFirst", mail.onFirstFailure())
        .with("notifyFailureLast", mail.onLastFailure())
        .with("flowParam", parameters)
        .with("runtimeProperties", byNode)
        .with("failureAction", options.failureAction().requestName())
        .with("concurrentOptions", options.concurrency().name().toLowerCase(Locale.ROOT))
        .with(
            "pipelineLevel",
            options.concurrency() == RunOptions.Concurrency.PIPELINE
                ? Integer.valueOf(options.level())
                : null)
        .with("pipelineExecution", follows < 0 ? null : Long.valueOf(follows))
        .with(
            "queueLevel",
            options.concurrency() == RunOptions.Concurrency.QUEUE ? options.level() : 0)
        .with(
            "nodeStatus",
            run.view().flow().nodes().stream()
                .collect(Collectors.toMap(NodeView::id, NodeView::status)))
        .with("disabled", disabled(options.disabled()));
  }

  static void addRecipients(MailOptions mail, Map<String, String> flowSettings, AjaxReply reply) {
    reply
        .with("successEmails", mail.recipients(true, flowSettings))
        .with("failureEmails", mail.recipients(false, flowSettings));
  }

  /** Returns a schedule's options in the format of {@code fetchSchedule}. */
  static AjaxReply ofSchedule(RunOptions options, Masks masks) {
    MailOptions mail = options.mail();
    Map<String, Map<String, String>> byNode = new TreeMap<>();
    options
        .nodeProperties()
        .forEach((node, properties) -> byNode.put(node, masks.apply(properties)));
    return new AjaxReply()
        .with("flowParameters", SecretParameters.shown(options.parameters(), masks))
        .with("runtimeProperties", byNode)
        .with("successEmails", requireNonNullElse(mail.success(), List.of()))
        .with("failureEmails", requireNonNullElse(mail.failure(), List.of()))
        .with("successEmailsOverridden", mail.success() != null)
        .with("failureEmailsOverridden", mail.failure() != null)
        .with("notifyOnFirstFailure", mail.onFirstFailure())
        .with("notifyOnLastFailure", mail.onLastFailure())
        .with("failureAction", options.failureAction())
        .with("failureActionOverridden", options.overridesFailureAction())
        .with("concurrentOption", options.concurrency().name().toLowerCase(Locale.ROOT))
        .with(
            "pipelineLevel",
            options.concurrency() == RunOptions.Concurrency.PIPELINE
                ? Integer.valueOf(options.level())
                : null)
        .with("pipelineExecutionId", null)
        .with(
            "queueLevel",
            options.concurrency() == RunOptions.Concurrency.QUEUE ? options.level() : 0)
        .with("mailCreator", "default")
        .with("memoryCheck", false)
        .withEach("slaOptions", options.sla().rules().stream(), ExecutionOptionsJson::ofRule)
        .with("disabledJobs", disabled(options.disabled()));
  }

  static AjaxReply ofRule(Sla.Rule rule) {
    return new AjaxReply()
        .with("id", rule.job())
        .with("rule", rule.needsSuccess() ? "SUCCEED" : "FINISH")
        .with("duration", (rule.millis() + 59_999) / 60_000 + "m")
        .with(
            "actions",
            Stream.of(rule.alerts() ? "EMAIL" : "", rule.kills() ? "KILL" : "")
                .filter(action -> !action.isEmpty())
                .toList());
  }

  /** Converts nested ids to Azkaban's tree of disabled nodes. */
  private static List<Object> disabled(List<String> nestedIds) {
    Map<String, List<String>> inside = new LinkedHashMap<>();
    nestedIds.stream()
        .map(id -> id.split(":", 2))
        .forEach(
            parts ->
                inside
                    .computeIfAbsent(parts[0], name -> new ArrayList<>())
                    .addAll(List.of(parts).subList(1, parts.length)));
    return inside.entrySet().stream()
        .<Object>map(
            node -> {
              boolean isWhole = nestedIds.contains(node.getKey());
              return new AjaxReply()
                  .with("name", node.getKey())
                  .with("children", isWhole ? null : disabled(node.getValue()))
                  .with("embeddedFlow", !isWhole)
                  .members();
            })
        .toList();
  }
}

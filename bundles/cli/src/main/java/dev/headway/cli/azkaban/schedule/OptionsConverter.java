package dev.headway.cli.azkaban.schedule;

import dev.headway.api.json.Json;
import dev.headway.api.run.OptionsJson;
import dev.headway.cli.azkaban.source.AzkabanJson;
import dev.headway.cli.report.ImportReport;
import dev.headway.core.RefusedException;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.MailOptions;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.secret.Masks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Converts the run options and the SLA of one Azkaban schedule, and reports what it leaves out or
 * changes.
 *
 * @param title how the report refers to the schedule
 */
record OptionsConverter(
    ProjectDefinition project, FlowDefinition flow, ImportReport report, String title) {
  private static final String TOP_FLOW = "ROOT";

  /**
   * The members that are converted or reported by name, and those that only hold the state of a
   * run.
   */
  private static final Set<String> HANDLED =
      Set.of(
          "flowParameters",
          "runtimeProperties",
          "successEmails",
          "failureEmails",
          "successEmailsOverridden",
          "failureEmailsOverridden",
          "failureAction",
          "failureActionOverridden",
          "notifyOnFirstFailure",
          "notifyOnLastFailure",
          "concurrentOption",
          "pipelineLevel",
          "pipelineExecutionId",
          "queueLevel",
          "memoryCheck",
          "slaOptions",
          "disabledJobs");

  /** How Azkaban writes an option that nobody has set. */
  private static final Set<String> UNSET =
      Set.of("null", "false", "0", "\"\"", "[]", "{}", "\"default\"");

  OptionsJson convert(AzkabanJson given, AzkabanJson sla) {
    if (given.object().toString().contains(Masks.MASK)) {
      throw RefusedException.invalid(
          "One of its parameters is masked there. Set the schedule by hand.");
    }
    reportUnconverted(given, sla);
    AzkabanJson runtime = given.child("runtimeProperties");
    Map<String, String> parameters = new HashMap<>(given.child("flowParameters").asMap());
    parameters.putAll(runtime.child(TOP_FLOW).asMap());
    Optional<FailureAction> action =
        Optional.of(given.text("failureAction"))
            .filter(name -> !name.isEmpty())
            .map(name -> Json.readValue("failureAction", name, FailureAction.class));
    boolean overridesAction = given.isTrue("failureActionOverridden");
    return new OptionsJson(
        Optional.of(parameters),
        Optional.of(
            runtime.object().keySet().stream()
                .filter(node -> !node.equals(TOP_FLOW) && exists(node, "sets properties for"))
                .collect(Collectors.toMap(node -> node, node -> runtime.child(node).asMap()))),
        Optional.of(
            disabled(given, "disabledJobs", "").filter(node -> exists(node, "disables")).toList()),
        action.filter(any -> overridesAction),
        action.filter(any -> !overridesAction),
        Optional.of(concurrency(given.text("concurrentOption"))),
        Optional.of((int) given.number("pipelineLevel")).filter(level -> level > 0),
        emails(given, true),
        emails(given, false),
        Optional.of(!given.text("notifyOnFirstFailure").equals("false")),
        Optional.of(
            sla.list("settings").stream()
                .filter(
                    rule -> rule.text("id").isEmpty() || exists(rule.text("id"), "has an SLA for"))
                .map(this::rule)
                .toList()),
        Optional.of(
            Stream.concat(
                    sla.texts("slaEmails").stream(),
                    sla.child("slaAlerters").child("email").texts("recipients").stream())
                .distinct()
                .toList()),
        Optional.empty());
  }

  private void reportUnconverted(AzkabanJson given, AzkabanJson sla) {
    if (given.isTrue("notifyOnLastFailure")) {
      report.note(
          title
              + " has notifyFailureLast, which is not copied. It has no effect in Azkaban, and a failed run always sends mail at its end.");
    }
    given.object().entrySet().stream()
        .filter(
            option ->
                !HANDLED.contains(option.getKey()) && !UNSET.contains(option.getValue().toString()))
        .forEach(
            option ->
                report.problem(
                    "%s has the option %s, which Headway does not have. It is not copied."
                        .formatted(title, option.getKey())));
    sla.child("slaAlerters").object().keySet().stream()
        .filter(alerter -> !alerter.equals("email"))
        .forEach(
            alerter ->
                report.problem(
                    "%s sends its SLA alerts to the plug-in '%s', which is not copied."
                        .formatted(title, alerter)));
  }

  /**
   * Azkaban ignores a name that is not in the flow, whereas Headway would refuse the whole
   * schedule.
   */
  private boolean exists(String nestedId, String use) {
    boolean exists = contains(flow, nestedId);
    if (!exists) {
      report.note(
          "%s %s '%s', which is not in the flow. That is left out."
              .formatted(title, use, nestedId));
    }
    return exists;
  }

  private boolean contains(FlowDefinition outer, String nestedId) {
    return IntStream.of(project.members(outer))
        .mapToObj(project.nodes()::get)
        .anyMatch(
            node ->
                nestedId.equals(node.name())
                    || (nestedId.startsWith(node.name() + ":")
                        && project
                            .embeddedFlow(node)
                            .filter(
                                inner ->
                                    contains(inner, nestedId.substring(node.name().length() + 1)))
                            .isPresent()));
  }

  /**
   * Returns the nested ids of the disabled nodes. Up to release 3.70 an entry is a name or {@code
   * {id, children}}. In later releases it is {@code {name, children, embeddedFlow}}.
   */
  private static Stream<String> disabled(AzkabanJson holder, String list, String prefix) {
    return holder
        .each(
            list,
            element -> {
              if (element.isJsonPrimitive()) {
                return Stream.of(prefix + element.getAsString());
              }
              AzkabanJson entry = new AzkabanJson(element.getAsJsonObject());
              String id = prefix + entry.text(entry.has("name") ? "name" : "id");
              boolean staysEnabled =
                  entry.has("embeddedFlow") ? entry.isTrue("embeddedFlow") : entry.has("children");
              return staysEnabled ? disabled(entry, "children", id + ":") : Stream.of(id);
            })
        .stream()
        .flatMap(ids -> ids);
  }

  private RunOptions.Concurrency concurrency(String option) {
    return switch (option) {
      case "skip" -> RunOptions.Concurrency.SKIP;
      case "pipeline" -> RunOptions.Concurrency.PIPELINE;
      case "queue" -> {
        report.note(
            title
                + " has the option queue, so a run will wait for the one before it. In Azkaban they run side by side.");
        yield RunOptions.Concurrency.QUEUE;
      }
      default -> RunOptions.Concurrency.IGNORE;
    };
  }

  /**
   * Azkaban adds a schedule's addresses to the flow's own, whereas Headway's list replaces them.
   */
  private Optional<List<String>> emails(AzkabanJson given, boolean forSuccess) {
    String list = forSuccess ? "successEmails" : "failureEmails";
    List<String> ofFlow = MailOptions.DEFAULT.recipients(forSuccess, project.settingsOf(flow));
    List<String> ofSchedule = MailOptions.addresses(String.join(",", given.texts(list)));
    List<String> added = ofSchedule.stream().filter(address -> !ofFlow.contains(address)).toList();
    if (!given.isTrue(list + "Overridden")) {
      if (!added.isEmpty()) {
        report.note(
            "%s has the %s %s without their override flag, so Azkaban sends them no mail. They are not copied."
                .formatted(title, list, String.join(", ", added)));
      }
      return Optional.empty();
    }
    List<String> kept = ofFlow.stream().filter(address -> !ofSchedule.contains(address)).toList();
    if (!kept.isEmpty()) {
      report.note(
          "%s also gets the flow's own %s, %s, because Azkaban sends mail to both lists."
              .formatted(title, list, String.join(", ", kept)));
    }
    return Optional.of(Stream.concat(ofSchedule.stream(), kept.stream()).toList());
  }

  private OptionsJson.SlaRule rule(AzkabanJson rule) {
    boolean needsSuccess = rule.text("rule").startsWith("SUCC");
    if (needsSuccess && !rule.text("id").isEmpty()) {
      report.note(
          "%s has an SLA that %s succeeds. A failure of that job breaks it here, but not in Azkaban."
              .formatted(title, rule.text("id")));
    }
    return new OptionsJson.SlaRule(
        Optional.of(rule.text("id")),
        rule.text("duration"),
        Optional.of(needsSuccess),
        Optional.of(rule.texts("actions").contains("EMAIL")),
        Optional.of(rule.texts("actions").contains("KILL")));
  }
}

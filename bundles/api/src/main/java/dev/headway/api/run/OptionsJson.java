package dev.headway.api.run;

import static java.util.Objects.requireNonNullElse;

import dev.headway.api.json.Description;
import dev.headway.core.Durations;
import dev.headway.core.RefusedException;
import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.MailOptions;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.Sla;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.secret.SecretParameters;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The options of a run. The same record is used in requests and in replies. */
public record OptionsJson(
    @Description("Flow parameters.") Optional<Map<String, String>> parameters,
    @Description("Properties for single nodes, by nested id.")
        Optional<Map<String, Map<String, String>>> nodeProperties,
    @Description("The nested ids of nodes to skip.") Optional<List<String>> disabled,
    @Description("Default: the flow's own, or else defaultFailureAction.")
        Optional<FailureAction> failureAction,
    @Description("The failure action of a flow that sets none. Default: FINISH_CURRENTLY_RUNNING.")
        Optional<FailureAction> defaultFailureAction,
    @Description(
            "What to do if the flow has an unfinished run. Default: SKIP, which refuses this one.")
        Optional<RunOptions.Concurrency> concurrency,
    @Description("For PIPELINE, from 1 to 3. Default: 1.") Optional<Integer> pipelineLevel,
    @Description("Replaces the flow's own list.") Optional<List<String>> successEmails,
    @Description("Replaces the flow's own list.") Optional<List<String>> failureEmails,
    @Description("Whether to mail also when a job fails while others still run. Default: true.")
        Optional<Boolean> mailOnFirstFailure,
    Optional<List<SlaRule>> slas,
    @Description("Who gets SLA alerts. Default: the recipients of failure mail.")
        Optional<List<String>> slaEmails,
    @Description(
            "Only for a single run: a date, which means that day's first tick, or a time. Default: now.")
        Optional<String> logicalTime) {
  public record SlaRule(
      @Description("A nested id. Default: the whole run.") Optional<String> job,
      @Description("A duration such as 90m, counted from the start of the run or the job.")
          String within,
      @Description("Whether only a success meets the rule. Default: true.")
          Optional<Boolean> needsSuccess,
      @Description("Default: true.") Optional<Boolean> alerts,
      Optional<Boolean> kills) {
    public static SlaRule of(Sla.Rule rule) {
      return new SlaRule(
          Optional.of(rule.job()).filter(name -> !name.isEmpty()),
          Durations.format(Duration.ofMillis(rule.millis())),
          Optional.of(rule.needsSuccess()),
          Optional.of(rule.alerts()),
          Optional.of(rule.kills()));
    }

    public Sla.Rule toRule() {
      return new Sla.Rule(
          job.orElse(""),
          needsSuccess.orElse(true),
          duration("within", within),
          alerts.orElse(true),
          kills.orElse(false));
    }
  }

  public static long duration(String field, String text) {
    return Durations.parse(text)
        .orElseThrow(
            () ->
                RefusedException.invalid(
                    "'%s' must be a duration such as 90m or 6h.".formatted(field)))
        .toMillis();
  }

  /**
   * Converts options for a reply, with secrets masked.
   *
   * @param isForRun true for the options of a run, and false for those of a schedule, which may
   *     still leave the failure action to the flow
   */
  public static OptionsJson of(RunOptions options, Masks masks, boolean isForRun) {
    Map<String, Map<String, String>> byNode = new TreeMap<>();
    options
        .nodeProperties()
        .forEach((node, properties) -> byNode.put(node, SecretParameters.shown(properties, masks)));
    return new OptionsJson(
        Optional.of(SecretParameters.shown(options.parameters(), masks)),
        Optional.of(byNode),
        Optional.of(options.disabled()),
        Optional.of(options.failureAction())
            .filter(action -> isForRun || options.overridesFailureAction()),
        Optional.of(options.failureAction())
            .filter(
                action ->
                    !isForRun
                        && !options.overridesFailureAction()
                        && action != RunOptions.DEFAULT.failureAction()),
        Optional.of(options.concurrency()),
        Optional.of(options.level())
            .filter(level -> options.concurrency() == RunOptions.Concurrency.PIPELINE),
        Optional.ofNullable(options.mail().success()),
        Optional.ofNullable(options.mail().failure()),
        Optional.of(options.mail().onFirstFailure()),
        Optional.of(options.sla().rules().stream().map(SlaRule::of).toList()),
        Optional.of(options.sla().emails()),
        Optional.empty());
  }

  public RunOptions toOptions() {
    RunOptions.Concurrency option = concurrency.orElse(RunOptions.DEFAULT.concurrency());
    return new RunOptions(
        failureAction.or(this::defaultFailureAction).orElse(RunOptions.DEFAULT.failureAction()),
        failureAction.isPresent(),
        option,
        option == RunOptions.Concurrency.PIPELINE ? pipelineLevel.orElse(1) : 0,
        disabled.orElse(List.of()),
        parameters.orElse(Map.of()),
        nodeProperties.orElse(Map.of()),
        new MailOptions(
            addresses(successEmails),
            addresses(failureEmails),
            mailOnFirstFailure.orElse(true),
            false),
        new Sla(
            slas.orElse(List.of()).stream().map(SlaRule::toRule).toList(),
            requireNonNullElse(addresses(slaEmails), List.of())));
  }

  private static @Nullable List<String> addresses(Optional<List<String>> list) {
    return list.map(given -> MailOptions.addresses(String.join(",", given))).orElse(null);
  }
}

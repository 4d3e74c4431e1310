package dev.headway.internal.run;

import dev.headway.core.RefusedException;
import dev.headway.core.project.FlowDefinition;
import dev.headway.internal.secret.SecretParameters;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The options of a run.
 *
 * @param overridesFailureAction whether {@code failureAction} takes precedence over the flow's own
 * @param level for a pipeline, from 1 to 3, how far ahead the earlier run must be. For a queue it
 *     has no effect, as in Azkaban, and is kept because Azkaban's clients read it back
 * @param disabled the nested ids of nodes to skip
 * @param parameters flow parameters
 * @param nodeProperties properties for single nodes, by nested id
 */
public record RunOptions(
    FailureAction failureAction,
    boolean overridesFailureAction,
    Concurrency concurrency,
    int level,
    List<String> disabled,
    Map<String, String> parameters,
    Map<String, Map<String, String>> nodeProperties,
    MailOptions mail,
    Sla sla) {
  /** Creates options with no SLA. */
  public RunOptions(
      FailureAction failureAction,
      boolean overridesFailureAction,
      Concurrency concurrency,
      int level,
      List<String> disabled,
      Map<String, String> parameters,
      Map<String, Map<String, String>> nodeProperties,
      MailOptions mail) {
    this(
        failureAction,
        overridesFailureAction,
        concurrency,
        level,
        disabled,
        parameters,
        nodeProperties,
        mail,
        Sla.NONE);
  }

  public static final RunOptions DEFAULT =
      new RunOptions(
          FailureAction.FINISH_CURRENTLY_RUNNING,
          false,
          Concurrency.SKIP,
          0,
          List.of(),
          Map.of(),
          Map.of(),
          MailOptions.DEFAULT);

  private static final Pattern RUN_CONTROLS =
      Pattern.compile(
          "(secret|azkaban|headway\\.output|job\\.notification|job\\.end\\.notification)\\..+|flow\\.(max\\.retries|retry\\.(statuses|strategy)|num\\.job\\.threads)"
              + "|allow\\.restart\\.on\\.execution\\.stopped|flowPriority|useExecutor|retries|retry\\.backoff(\\.factor|\\.max)?|timeout"
              + "|job\\.(succeed\\.on\\.failure|dump\\.properties)|(success|failure|notify)\\.emails|user\\.to\\.proxy|Xm[sx]");

  /** What to do if the same flow has an unfinished run. */
  public enum Concurrency {
    /** Refuse the new run. */
    SKIP,
    /** Run alongside. */
    IGNORE,
    /** Run alongside the newest run, but keep each job behind its counterpart in that run. */
    PIPELINE,
    /** Wait until the others have ended. */
    QUEUE
  }

  public RunOptions {
    if (concurrency == Concurrency.PIPELINE && (level < 1 || level > 3)) {
      throw RefusedException.invalid("A pipeline needs a pipelineLevel of 1, 2 or 3.");
    }
  }

  /**
   * Returns the flow parameters, together with the node properties under keys of the form {@code
   * job:key}.
   */
  public Map<String, String> values() {
    Map<String, String> values = new HashMap<>(parameters);
    nodeProperties.forEach(
        (node, properties) ->
            properties.forEach((key, value) -> values.put(node + ":" + key, value)));
    return values;
  }

  /**
   * Returns the nested ids that these options disable, give properties to or set an SLA for,
   * without duplicates.
   */
  public List<String> namedNodes() {
    return Stream.of(
            disabled.stream(),
            nodeProperties.keySet().stream(),
            sla.rules().stream().map(Sla.Rule::job).filter(job -> !job.isEmpty()))
        .flatMap(Function.identity())
        .distinct()
        .toList();
  }

  /**
   * Returns whether a parameter is one of Azkaban's, a secret or a limit, and so does not say which
   * data a run works on.
   */
  public static boolean controlsARun(String key) {
    return RUN_CONTROLS.matcher(key).matches();
  }

  /** Returns whether only an admin of the server may give a parameter with this key. */
  public static boolean isForAdmins(String key) {
    return key.equals("flowPriority")
        || key.equals("useExecutor")
        || key.startsWith("azkaban.flow")
        || key.startsWith("azkaban.job");
  }

  /**
   * Returns these options with the flow's secret parameters in the form in which they are stored.
   */
  public RunOptions withSecretsProtected(FlowDefinition flow) {
    Map<String, Map<String, String>> byNode = new TreeMap<>();
    nodeProperties.forEach(
        (node, keys) -> byNode.put(node, SecretParameters.protectedIn(keys, flow)));
    return withParameters(SecretParameters.protectedIn(parameters, flow))
        .withNodeProperties(byNode);
  }

  /** Returns these options with a failure action that takes precedence over the flow's own. */
  public RunOptions withFailureAction(FailureAction action) {
    return new RunOptions(
        action, true, concurrency, level, disabled, parameters, nodeProperties, mail, sla);
  }

  public RunOptions withConcurrency(Concurrency option, int newLevel) {
    return new RunOptions(
        failureAction,
        overridesFailureAction,
        option,
        newLevel,
        disabled,
        parameters,
        nodeProperties,
        mail,
        sla);
  }

  public RunOptions withDisabled(List<String> nestedIds) {
    return new RunOptions(
        failureAction,
        overridesFailureAction,
        concurrency,
        level,
        nestedIds,
        parameters,
        nodeProperties,
        mail,
        sla);
  }

  public RunOptions withParameters(Map<String, String> values) {
    return new RunOptions(
        failureAction,
        overridesFailureAction,
        concurrency,
        level,
        disabled,
        values,
        nodeProperties,
        mail,
        sla);
  }

  public RunOptions withNodeProperties(Map<String, Map<String, String>> values) {
    return new RunOptions(
        failureAction,
        overridesFailureAction,
        concurrency,
        level,
        disabled,
        parameters,
        values,
        mail,
        sla);
  }

  public RunOptions withMail(MailOptions options) {
    return new RunOptions(
        failureAction,
        overridesFailureAction,
        concurrency,
        level,
        disabled,
        parameters,
        nodeProperties,
        options,
        sla);
  }

  public RunOptions withSla(Sla rules) {
    return new RunOptions(
        failureAction,
        overridesFailureAction,
        concurrency,
        level,
        disabled,
        parameters,
        nodeProperties,
        mail,
        rules);
  }
}

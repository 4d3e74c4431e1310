package dev.headway.tasktracker.attempt;

import dev.headway.core.jobtype.Deferral;
import dev.headway.internal.secret.JobOutputs;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.secret.SecretKeys;
import java.util.HashMap;
import java.util.Map;

/**
 * Keeps the secrets that substitution has put into a deferral from being shown or stored in the
 * clear.
 */
record DeferralMasking(Masks masks, int job) {
  Deferral protect(Deferral deferral) {
    if (deferral instanceof Deferral.Approval approval) {
      return new Deferral.Approval(
          masks.apply(approval.message()),
          approval.approvers().stream().map(masks::apply).toList(),
          approval.emails());
    }
    if (deferral instanceof Deferral.ConditionMet condition) {
      return new Deferral.ConditionMet(condition.type(), masks.tag(condition.parameters(), job));
    }
    if (deferral instanceof Deferral.FlowCall call) {
      return new Deferral.FlowCall(
          call.project(),
          call.flow(),
          withLiteralSecrets(masks.tag(call.parameters(), job)),
          call.runsAlongside());
    }
    return deferral;
  }

  /**
   * The called run substitutes its parameters, so a secret that has a dollar sign is replaced with
   * a reference to its tag.
   */
  private static Map<String, String> withLiteralSecrets(Map<String, String> tagged) {
    Map<String, String> parameters = new HashMap<>(tagged);
    tagged.forEach(
        (tag, secret) -> {
          if (tag.startsWith(Masks.TAG_PREFIX) && secret.contains("$")) {
            parameters.replaceAll(
                (key, value) ->
                    JobOutputs.isMetadata(key) || SecretKeys.isVerbatim(key, value)
                        ? value
                        : value.replace(secret, "${" + tag + "}"));
          }
        });
    return parameters;
  }
}

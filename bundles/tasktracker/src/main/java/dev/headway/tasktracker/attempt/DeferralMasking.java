package dev.headway.tasktracker.attempt;

import dev.headway.core.jobtype.Deferral;
import dev.headway.internal.secret.JobOutputs;
import dev.headway.internal.secret.Masks;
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
          asData(masks.tag(call.parameters(), job)),
          call.runsAlongside());
    }
    return deferral;
  }

  /**
   * The values have been substituted already, and may come from a database. The called run must not
   * substitute them again.
   */
  private static Map<String, String> asData(Map<String, String> values) {
    Map<String, String> parameters = new HashMap<>(values);
    values.forEach(
        (key, value) -> {
          if (value.contains("$") && !JobOutputs.isMetadata(key)) {
            parameters.put(JobOutputs.dataMarker(key), "");
          }
        });
    return parameters;
  }
}

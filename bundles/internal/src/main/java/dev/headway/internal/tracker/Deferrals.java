package dev.headway.internal.tracker;

import dev.headway.core.jobtype.Deferral;
import dev.headway.core.run.Occasion;
import dev.headway.core.user.Right;
import dev.headway.core.user.User;
import dev.headway.internal.project.ProjectRules;
import dev.headway.internal.worker.AttemptId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The jobs that wait in the JobTracker for something that happens outside it. A {@link
 * dev.headway.internal.run.RunEvent.JobDeferred} event says that there may be new ones.
 */
@ProviderType
public interface Deferrals {
  /**
   * A job that waits for a condition.
   *
   * @param missing what was last reported as missing. Empty if nothing has been reported since the
   *     JobTracker loaded its state
   */
  record PendingCondition(
      AttemptId attempt,
      long projectId,
      String flow,
      String nestedId,
      Occasion occasion,
      Deferral.ConditionMet condition,
      Optional<String> missing) {}

  /** A job that waits for a person. */
  record PendingApproval(
      AttemptId attempt,
      long projectId,
      String flow,
      String nestedId,
      long since,
      Deferral.Approval approval) {
    /** Returns whether the user may approve or reject the job. */
    public boolean mayBeDecidedBy(User user, ProjectRules rules) {
      String prefix = Deferral.Approval.GROUP_PREFIX;
      return rules.allow(user, Right.EXECUTE)
          || approval.approvers().stream()
              .anyMatch(
                  name ->
                      name.startsWith(prefix)
                          ? user.isIn(name.substring(prefix.length()))
                          : user.name().equals(name));
    }
  }

  /**
   * The result of checking a condition.
   *
   * @param text what is missing, as a phrase that follows "Waiting for", or why the condition can
   *     never be met
   */
  record ConditionState(Kind kind, String text) {
    public static final ConditionState MET = new ConditionState(Kind.MET, "");

    public enum Kind {
      MET,
      MISSING,
      INVALID
    }
  }

  /** A person's answer to an approval. The comment may be empty. */
  record Verdict(boolean isApproved, String user, String comment) {}

  /** Returns the jobs that wait for a condition, oldest first. */
  List<PendingCondition> conditions();

  /** Applies the results of checks. An attempt that no longer waits is ignored. */
  void report(Map<AttemptId, ConditionState> states);

  /** Returns the jobs that wait for a person, oldest first. */
  List<PendingApproval> approvals();

  /** Ends a job that waits for a person. It is refused if the attempt no longer waits. */
  void decide(AttemptId attempt, Verdict verdict);
}

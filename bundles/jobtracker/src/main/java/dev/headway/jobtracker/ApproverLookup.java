package dev.headway.jobtracker;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.jobtype.Deferral;
import dev.headway.core.user.Right;
import dev.headway.core.user.User;
import dev.headway.internal.run.MailOptions;
import dev.headway.internal.settings.NotificationSettings;
import dev.headway.internal.store.ProjectStore;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.user.KnownUsers;
import dev.headway.jobtracker.deferral.Approvals;
import dev.headway.jobtracker.deferral.DeferralCoordinator;
import dev.headway.jobtracker.properties.ProjectStateCache;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the mail addresses of those who are to decide an approval. It asks the user directories, so
 * it does not run on the JobTracker's thread.
 */
record ApproverLookup(Settings settings, ProjectStore projects, ProjectStateCache projectState) {
  Approvals.Recipients recipients(DeferralCoordinator.Unprepared job, Deferral.Approval approval) {
    if (!settings.durable()) {
      return new Approvals.Recipients(List.of(), List.of());
    }
    KnownUsers users =
        projectState
            .users()
            .orElseThrow(() -> RefusedException.unavailable("The users are not known yet.", null));
    boolean hasMail = NotificationSettings.MAIL_HOST.isSetIn(settings);
    List<String> addresses = new ArrayList<>(approval.emails());
    List<String> warnings = new ArrayList<>();
    for (String name :
        approval.approvers().isEmpty() ? executors(job.run()) : approval.approvers()) {
      if (name.startsWith(Deferral.Approval.GROUP_PREFIX)) {
        continue;
      }
      Optional<User> user = users.findCached(name);
      Optional<String> address = user.map(User::email).filter(any -> hasMail);
      address.ifPresent(addresses::add);
      if (!approval.approvers().isEmpty() && (user.isEmpty() || (hasMail && address.isEmpty()))) {
        warnings.add(
            (user.isEmpty()
                    ? "The approver '%s' is not a user of the server. For a group, write group:NAME."
                    : "The approver '%s' has no mail address, and gets no mail.")
                .formatted(name));
      }
    }
    return new Approvals.Recipients(MailOptions.addresses(String.join(",", addresses)), warnings);
  }

  /** Returns the run's user, and those to whom the project itself grants EXECUTE. */
  private List<String> executors(RunRecord.Submission run) {
    return Stream.concat(
            Stream.of(run.user()),
            projects.find(run.projectId()).stream()
                .flatMap(project -> project.rules().users().entrySet().stream())
                .filter(grant -> Right.EXECUTE.isIn(grant.getValue()))
                .map(Map.Entry::getKey))
        .distinct()
        .toList();
  }
}

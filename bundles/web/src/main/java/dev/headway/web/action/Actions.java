package dev.headway.web.action;

import dev.headway.core.Settings;
import dev.headway.core.cluster.ClusterProtocol;
import dev.headway.core.project.ProjectCatalog;
import dev.headway.core.run.JobSubmissionProtocol;
import dev.headway.core.store.AuditLog;
import dev.headway.core.store.Outbox;
import dev.headway.core.store.UserStore;
import dev.headway.core.trigger.Backfills;
import dev.headway.core.trigger.Schedules;
import dev.headway.web.login.Logins;
import dev.headway.web.login.Tokens;
import dev.headway.web.login.Users;

/**
 * All that a user can ask of the server. Each action checks the caller's rights, and records a
 * change in the audit log.
 */
public record Actions(
    Projects projects,
    Flows flows,
    Grants grants,
    Runs runs,
    Accounts accounts,
    Site site,
    Timers timers,
    Backfilling backfills,
    Fleet fleet) {
  /** The services that actions work with. */
  public record Services(
      Settings settings,
      ProjectCatalog catalog,
      JobSubmissionProtocol tracker,
      UserStore userStore,
      AuditLog audit,
      Outbox outbox,
      Schedules schedules,
      Backfills backfills,
      ClusterProtocol cluster) {}

  public static Actions over(Services services, Users users, Logins logins, Tokens tokens) {
    Access access =
        new Access(
            services.catalog(), services.tracker(), services.audit(), services.settings().clock());
    Grants grants = new Grants(access, services.catalog(), users);
    return new Actions(
        new Projects(access, services),
        new Flows(access, services.catalog()),
        grants,
        new Runs(access, services),
        new Accounts(access, services.userStore(), users, logins, tokens, grants),
        new Site(access, services),
        new Timers(access, services),
        new Backfilling(access, services),
        new Fleet(access, services));
  }
}

package dev.headway.web.action;

import dev.headway.core.Settings;
import dev.headway.core.cluster.ClusterProtocol;
import dev.headway.core.cluster.Restoration;
import dev.headway.core.project.ProjectCatalog;
import dev.headway.core.project.ProjectReader;
import dev.headway.core.run.JobSubmissionProtocol;
import dev.headway.core.store.AuditLog;
import dev.headway.core.store.Outbox;
import dev.headway.core.store.UserStore;
import dev.headway.core.trigger.Backfills;
import dev.headway.core.trigger.Schedules;
import dev.headway.core.trigger.Timetable;
import dev.headway.web.login.Tokens;
import dev.headway.web.login.Users;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.runtime.ServiceComponentRuntime;

/**
 * All that a user can ask of the server. Each action checks the caller's rights, and records a
 * change in the audit log.
 */
public record Actions(
    Projects projects,
    Uploads uploads,
    Flows flows,
    Grants grants,
    Runs runs,
    Accounts accounts,
    Site site,
    Timers timers,
    Backfilling backfills,
    Fleet fleet,
    Restoring restoring,
    Logs logs,
    Contents contents,
    Outlook outlook,
    Internals internals,
    Succession succession) {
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
      ClusterProtocol cluster,
      Restoration restoration,
      ProjectReader reader,
      Timetable.Reader timetables,
      BundleContext framework,
      ServiceComponentRuntime components) {}

  public static Actions over(Services services, Users users, Tokens tokens) {
    Access access =
        new Access(
            services.catalog(), services.tracker(), services.audit(), services.settings().clock());
    Succession succession = new Succession(access, services, users);
    Grants grants = new Grants(access, services.catalog(), users, succession);
    Projects projects = new Projects(access, services);
    Uploads uploads = new Uploads(access, projects, services);
    Runs runs = new Runs(access, services);
    Timers timers = new Timers(access, services);
    return new Actions(
        projects,
        uploads,
        new Flows(access, services.catalog()),
        grants,
        runs,
        new Accounts(access, services.userStore(), users, tokens, grants, succession),
        new Site(access, services),
        timers,
        new Backfilling(access, services),
        new Fleet(access, services),
        new Restoring(access, services),
        new Logs(access, services.tracker()),
        new Contents(access, projects, uploads, services),
        new Outlook(runs, timers, services),
        new Internals(access, services),
        succession);
  }
}

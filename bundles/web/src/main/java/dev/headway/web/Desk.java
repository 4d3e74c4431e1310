package dev.headway.web;

import dev.headway.core.Settings;
import dev.headway.core.cluster.ClusterProtocol;
import dev.headway.core.cluster.Restoration;
import dev.headway.core.project.ProjectCatalog;
import dev.headway.core.project.ProjectReader;
import dev.headway.core.run.JobSubmissionProtocol;
import dev.headway.core.store.AuditLog;
import dev.headway.core.store.LoginStore;
import dev.headway.core.store.Outbox;
import dev.headway.core.store.UserStore;
import dev.headway.core.trigger.Backfills;
import dev.headway.core.trigger.Schedules;
import dev.headway.core.trigger.Timetable;
import dev.headway.core.worker.InterTrackerProtocol;
import dev.headway.web.action.Actions;
import dev.headway.web.azkaban.AzkabanApi;
import dev.headway.web.http.Api;
import dev.headway.web.login.Identification;
import dev.headway.web.login.Logins;
import dev.headway.web.login.Tokens;
import dev.headway.web.login.Users;
import dev.headway.web.rest.RestApi;
import dev.headway.web.transport.WorkerRoutes;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.runtime.ServiceComponentRuntime;

/** The APIs, for as long as this server leads. */
@Component(immediate = true, service = Desk.class)
public final class Desk {
  private final Api rest;
  private final Api azkaban;
  final JobSubmissionProtocol tracker;
  final ClusterProtocol cluster;

  final WorkerRoutes workers;
  final Metrics metrics;

  @Activate
  public Desk(
      @Reference(target = Settings.WEB) Settings settings,
      @Reference ProjectCatalog catalog,
      @Reference JobSubmissionProtocol tracker,
      @Reference(target = "(" + InterTrackerProtocol.LOCAL + ")") InterTrackerProtocol heartbeats,
      @Reference ClusterProtocol cluster,
      @Reference Restoration restoration,
      @Reference UserStore userStore,
      @Reference LoginStore loginStore,
      @Reference AuditLog audit,
      @Reference Outbox outbox,
      @Reference Schedules schedules,
      @Reference Backfills backfills,
      @Reference Users users,
      @Reference ProjectReader reader,
      @Reference Timetable.Reader timetables,
      @Reference ServiceComponentRuntime components,
      BundleContext framework) {
    Logins logins = new Logins(settings, loginStore);
    Tokens tokens = new Tokens(userStore, settings.clock());
    Identification identification = new Identification(settings, users, logins, tokens, audit);
    Actions actions =
        Actions.over(
            new Actions.Services(
                settings,
                catalog,
                tracker,
                userStore,
                audit,
                outbox,
                schedules,
                backfills,
                cluster,
                restoration,
                reader,
                timetables,
                framework,
                components),
            users,
            tokens);
    this.rest = new RestApi(settings, identification, actions);
    this.azkaban = new AzkabanApi(settings, identification, actions);
    this.tracker = tracker;
    this.cluster = cluster;
    this.workers = new WorkerRoutes(heartbeats);
    this.metrics = new Metrics(tracker, cluster, restoration);
  }

  Api apiFor(String path) {
    return (path + "/").startsWith(RestApi.ROOT + "/") ? rest : azkaban;
  }

  @Deactivate
  public void close() {
    metrics.close();
  }
}

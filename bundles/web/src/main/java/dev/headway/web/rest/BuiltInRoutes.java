package dev.headway.web.rest;

import dev.headway.application.Application;
import dev.headway.auth.login.Authenticator;
import dev.headway.core.Settings;
import dev.headway.web.rest.route.RestRoutes;
import dev.headway.web.rest.route.Routes;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** The operations of {@code /api/v1} that this bundle serves. */
@Component
public final class BuiltInRoutes implements RestRoutes {
  private final Settings settings;
  private final Authenticator identification;
  private final Application actions;

  @Activate
  public BuiltInRoutes(
      @Reference(target = Settings.WEB) Settings settings,
      @Reference Authenticator identification,
      @Reference Application actions) {
    this.settings = settings;
    this.identification = identification;
    this.actions = actions;
  }

  @Override
  public void addTo(Routes table) {
    new ProjectRoutes(actions.projects(), actions.uploads()).addTo(table);
    new GrantRoutes(actions.grants()).addTo(table);
    new FileRoutes(actions.files()).addTo(table);
    new FlowRoutes(actions.flows(), actions.runs()).addTo(table);
    new GridRoutes(actions.runs()).addTo(table);
    new RunRoutes(actions.runs()).addTo(table);
    new TaskRoutes(actions.runs()).addTo(table);
    new LogRoutes(actions.logs()).addTo(table);
    new LiveRoutes(actions.runs(), actions.logs()).addTo(table);
    new OverviewRoutes(actions.overview(), actions.site(), actions.ownership()).addTo(table);
    new ScheduleRoutes(actions.schedules(), settings.clock()).addTo(table);
    new TimelineRoutes(actions.schedules(), settings.clock()).addTo(table);
    new BackfillRoutes(actions.backfills()).addTo(table);
    new UserRoutes(actions.users(), identification).addTo(table);
    new OwnershipRoutes(actions.ownership()).addTo(table);
    new LoginRoutes(identification).addTo(table);
    new SiteRoutes(actions.site(), actions.projects(), actions.framework()).addTo(table);
    new ClusterRoutes(actions.cluster()).addTo(table);
    new RestoreRoutes(actions.restore(), actions.projects()).addTo(table);
  }
}

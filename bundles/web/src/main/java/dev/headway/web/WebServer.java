package dev.headway.web;

import dev.headway.core.Settings;
import dev.headway.core.project.ProjectCatalog;
import dev.headway.core.run.JobSubmissionProtocol;
import dev.headway.core.store.AuditLog;
import dev.headway.core.store.Outbox;
import dev.headway.core.store.UserStore;
import dev.headway.core.trigger.Backfills;
import dev.headway.core.trigger.Schedules;
import dev.headway.web.action.Actions;
import dev.headway.web.azkaban.AzkabanApi;
import dev.headway.web.http.Api;
import dev.headway.web.http.CallHandler;
import dev.headway.web.login.Identification;
import dev.headway.web.login.Logins;
import dev.headway.web.login.Tokens;
import dev.headway.web.login.Users;
import dev.headway.web.rest.RestApi;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Jetty, from the moment that the command line asks for the web role until it withdraws it. */
@Component(
    immediate = true,
    service = {})
public final class WebServer {
  private static final Logger LOG = LoggerFactory.getLogger(WebServer.class);

  private final Server jetty;

  @Activate
  public WebServer(
      @Reference(target = Settings.WEB) Settings settings,
      @Reference ProjectCatalog catalog,
      @Reference JobSubmissionProtocol tracker,
      @Reference UserStore userStore,
      @Reference AuditLog audit,
      @Reference Outbox outbox,
      @Reference Schedules schedules,
      @Reference Backfills backfills,
      @Reference Users users)
      throws Exception {
    Logins logins = new Logins(settings);
    Tokens tokens = new Tokens(userStore, settings.clock());
    Identification identification = new Identification(settings, users, logins, tokens, audit);
    Actions actions =
        Actions.over(
            new Actions.Services(
                settings, catalog, tracker, userStore, audit, outbox, schedules, backfills),
            users,
            logins,
            tokens);
    Api rest = new RestApi(settings, identification, actions);
    Api azkaban = new AzkabanApi(settings, identification, actions);

    QueuedThreadPool threads = new QueuedThreadPool(200, 4);
    threads.setName("web");
    jetty = new Server(threads);
    ErrorHandler errors = new ErrorHandler();
    errors.setShowStacks(false);
    errors.setShowCauses(false);
    jetty.setErrorHandler(errors);
    jetty.setHandler(
        new CallHandler(
            settings.state().resolve("uploads"),
            path -> (path + "/").startsWith(RestApi.ROOT + "/") ? rest : azkaban));
    Listener listener = new Listener(jetty, settings);
    jetty.start();
    LOG.info("Headway is ready at {}", listener.url());
  }

  @Deactivate
  public void stop() throws Exception {
    jetty.stop();
  }
}

package dev.headway.web;

import dev.headway.core.Settings;
import dev.headway.http.HttpListener;
import dev.headway.http.RouteGroup;
import dev.headway.internal.cluster.HttpEndpoint;
import dev.headway.internal.cluster.Leadership;
import dev.headway.internal.cluster.WorkerTokens;
import dev.headway.internal.worker.LocalWorker;
import java.io.IOException;
import java.net.URI;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/** A server's HTTP port, whether it leads or stands by. */
@Component(immediate = true)
public final class WebServer implements HttpEndpoint {
  private final RequestRouter router;
  private final HttpListener listener;

  @Activate
  public WebServer(
      @Reference(target = Settings.HTTP) Settings settings,
      @Reference WorkerTokens tokens,
      @Reference(cardinality = ReferenceCardinality.OPTIONAL) @Nullable Leadership leadership)
      throws IOException {
    router = new RequestRouter(settings, tokens, Optional.ofNullable(leadership));
    listener = new HttpListener(settings, router);
  }

  /** Called after the services that already exist have been bound. */
  @Activate
  public void start() throws Exception {
    listener.start();
  }

  @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
  public void addRoutes(RouteGroup group) {
    router.add(group);
  }

  public void removeRoutes(RouteGroup group) {
    router.remove(group);
  }

  @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
  public void setLeader(LeaderServices services) {
    router.startLeading(services);
  }

  public void unsetLeader(LeaderServices services) {
    router.stopLeading();
  }

  @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
  public void setWorker(LocalWorker worker) {
    worker.listenAt(listener.advertisedUrl());
  }

  /** Declarative Services requires an unbind method for a dynamic reference. */
  public void unsetWorker(LocalWorker worker) {}

  @Override
  public URI advertisedUrl() {
    return listener.advertisedUrl();
  }

  @Override
  public URI url() {
    return listener.url();
  }

  @Deactivate
  public void stop() throws Exception {
    router.stopLeading();
    listener.stop();
  }
}

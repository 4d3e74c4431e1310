package dev.headway.web;

import dev.headway.core.Settings;
import dev.headway.core.cluster.Door;
import dev.headway.core.cluster.Leadership;
import dev.headway.core.cluster.WorkerTokens;
import dev.headway.core.worker.LocalWorker;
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

/** A server's port, whether it leads or stands by. */
@Component(immediate = true)
public final class WebServer implements Door {
  private final Front front;
  private final Listener listener;

  @Activate
  public WebServer(
      @Reference(target = Settings.DOOR) Settings settings,
      @Reference WorkerTokens tokens,
      @Reference(cardinality = ReferenceCardinality.OPTIONAL) @Nullable Leadership leadership)
      throws IOException {
    front = new Front(settings, tokens, Optional.ofNullable(leadership));
    listener = new Listener(settings, front, front.connections);
  }

  /** Called after the desk, if there is one, has been set. */
  @Activate
  public void start() throws Exception {
    listener.start();
  }

  @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
  public void setDesk(Desk desk) {
    front.open(desk);
  }

  public void unsetDesk(Desk desk) {
    front.close();
  }

  @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
  public void setWorker(LocalWorker worker) {
    worker.listenAt(listener.advertisedUrl());
    front.worker = Optional.of(worker);
  }

  public void unsetWorker(LocalWorker worker) {
    front.worker = Optional.empty();
  }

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
    front.close();
    listener.stop();
  }
}

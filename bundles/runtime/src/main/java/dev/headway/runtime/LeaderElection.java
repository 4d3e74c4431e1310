package dev.headway.runtime;

import dev.headway.core.RefusedException;
import dev.headway.internal.cluster.HttpEndpoint;
import dev.headway.internal.cluster.Leadership;
import dev.headway.internal.cluster.WorkerTokens;
import dev.headway.internal.settings.ProcessSettings;
import java.io.IOException;
import java.net.URI;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a server on a shared database. Its HTTP port and its worker run all the time. The JobTracker
 * and the other roles that write to the store run only while the server holds the lease.
 */
public final class LeaderElection implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LeaderElection.class);
  private static final long LOOK_MILLIS = 250;
  private static final long RETRY_MILLIS = 1000;
  private static final Duration WORKER_PATIENCE = Duration.ofSeconds(5);

  private final OsgiFramework framework;
  private final Roles always;
  private final Roles leading;
  private final Roles working;
  private final Leadership leadership;
  private final URI door;
  private boolean leads;
  private boolean isWorking;

  /** Waits until the database is available, opens the store, and then opens the port. */
  public LeaderElection(OsgiFramework framework, Roles always) throws InterruptedException {
    this.framework = framework;
    this.always = always;
    this.leading = new Roles(framework, always.settings());
    this.working = new Roles(framework, always.settings());
    always.startPlugIns();
    open(always);
    this.leadership = framework.service(Leadership.class);
    this.door = framework.service(HttpEndpoint.class).url();
  }

  private static void open(Roles always) throws InterruptedException {
    String told = "";
    while (true) {
      try {
        always.startStore();
        always.start("door");
        return;
      } catch (RefusedException refusal) {
        if (ErrorText.causesOf(refusal).stream()
            .noneMatch(SQLTransientConnectionException.class::isInstance)) {
          throw refusal;
        }
        always.close();
        if (!told.equals(refusal.getMessage())) {
          told = String.valueOf(refusal.getMessage());
          LOG.warn("The server waits for its database. {}", told);
        }
        Thread.sleep(RETRY_MILLIS);
      }
    }
  }

  /** Serves as the leader or as a standby until the thread is interrupted. */
  public void serve() throws IOException, InterruptedException {
    String url =
        ServerUrls.checked(framework.service(HttpEndpoint.class).advertisedUrl().toString());
    tryToLead(url);
    startWorker();
    LOG.info("Headway is ready at {}{}", door, leads ? "" : " and stands by.");
    while (true) {
      Thread.sleep(LOOK_MILLIS);
      if (!leads) {
        tryToLead(url);
      } else if (leadership.isDeposed()) {
        LOG.warn("Another server has become the leader. This one stands by.");
        stepDown();
      }
    }
  }

  private void tryToLead(String url) throws InterruptedException {
    if (!leadership.tryToLead(url)) {
      return;
    }
    long faults = leadership.faults();
    try {
      leading.start("tracker");
      if (startWorker()) {
        // Wait for the worker, so that the first upload is checked against its job types.
        leading.awaitWorker(WORKER_PATIENCE);
      }
      leading.start("web");
      leading.start("ticks");
      leads = true;
      LOG.info("This server leads.");
    } catch (RefusedException refusal) {
      stepDown();
      // If no transaction failed, the cause is in this server's settings, and retrying will not
      // help.
      if (leadership.faults() == faults) {
        throw refusal;
      }
      LOG.warn(
          "This server could not become the leader, and will try again. {}", refusal.getMessage());
    }
  }

  /**
   * Starts the worker. Returns false if this server has no worker, or it has already been started.
   */
  private boolean startWorker() {
    if (isWorking || !always.hasWorker()) {
      return false;
    }
    isWorking = true;
    working.start(
        "remote",
        Map.of(ProcessSettings.WORKER_TOKEN.key(), framework.service(WorkerTokens.class).own()));
    working.start("worker");
    return true;
  }

  private void stepDown() {
    leads = false;
    leading.close();
    leadership.resign();
  }

  @Override
  public void close() {
    working.close();
    stepDown();
  }
}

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
  private static final long POLL_MILLIS = 250;
  private static final long RETRY_MILLIS = 1000;
  private static final Duration WORKER_TIMEOUT = Duration.ofSeconds(5);

  private final OsgiFramework framework;
  private final ProcessRoles permanentRoles;
  private final ProcessRoles leaderRoles;
  private final ProcessRoles workerRoles;
  private final Leadership leadership;
  private final URI listenUrl;
  private boolean isLeader;
  private boolean isWorkerStarted;

  /** Waits until the database is available, opens the store, and then opens the port. */
  public LeaderElection(OsgiFramework framework, ProcessRoles permanentRoles)
      throws InterruptedException {
    this.framework = framework;
    this.permanentRoles = permanentRoles;
    this.leaderRoles = new ProcessRoles(framework, permanentRoles.settings());
    this.workerRoles = new ProcessRoles(framework, permanentRoles.settings());
    permanentRoles.startPlugIns();
    open(permanentRoles);
    this.leadership = framework.service(Leadership.class);
    this.listenUrl = framework.service(HttpEndpoint.class).url();
  }

  private static void open(ProcessRoles permanentRoles) throws InterruptedException {
    String lastWarning = "";
    while (true) {
      try {
        permanentRoles.startStore();
        permanentRoles.start("http");
        return;
      } catch (RefusedException refusal) {
        if (ErrorText.causesOf(refusal).stream()
            .noneMatch(SQLTransientConnectionException.class::isInstance)) {
          throw refusal;
        }
        permanentRoles.close();
        if (!lastWarning.equals(refusal.getMessage())) {
          lastWarning = String.valueOf(refusal.getMessage());
          LOG.warn("The server waits for its database. {}", lastWarning);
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
    LOG.info("Headway is ready at {}{}", listenUrl, isLeader ? "" : " and stands by.");
    while (true) {
      Thread.sleep(POLL_MILLIS);
      if (!isLeader) {
        tryToLead(url);
      } else if (leadership.hasLostLease()) {
        LOG.warn("Another server has become the leader. This one stands by.");
        stepDown();
      }
    }
  }

  private void tryToLead(String url) throws InterruptedException {
    if (!leadership.tryToLead(url)) {
      return;
    }
    long failuresBefore = leadership.failedTransactionCount();
    try {
      leaderRoles.start("tracker");
      if (startWorker()) {
        // Wait for the worker, so that the first upload is checked against its job types.
        leaderRoles.awaitWorker(WORKER_TIMEOUT);
      }
      leaderRoles.startServices();
      isLeader = true;
      LOG.info("This server leads.");
    } catch (RefusedException refusal) {
      stepDown();
      // If no transaction failed, the cause is in this server's settings, and retrying will not
      // help.
      if (leadership.failedTransactionCount() == failuresBefore) {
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
    if (isWorkerStarted || !permanentRoles.hasWorker()) {
      return false;
    }
    isWorkerStarted = true;
    workerRoles.start(
        "remote",
        Map.of(ProcessSettings.WORKER_TOKEN.key(), framework.service(WorkerTokens.class).own()));
    workerRoles.start("worker");
    return true;
  }

  private void stepDown() {
    isLeader = false;
    leaderRoles.close();
    leadership.releaseLease();
  }

  @Override
  public void close() {
    workerRoles.close();
    stepDown();
  }
}

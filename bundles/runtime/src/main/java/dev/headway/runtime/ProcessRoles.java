package dev.headway.runtime;

import dev.headway.core.Durations;
import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.component.OptionalBundle;
import dev.headway.internal.settings.OidcSettings;
import dev.headway.internal.settings.RunSettings;
import dev.headway.internal.settings.ServerSettings;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.osgi.framework.ServiceRegistration;

/**
 * Starts and stops the roles of this process, such as tracker, worker and web. They stop in the
 * reverse of the order in which they started.
 */
public final class ProcessRoles implements AutoCloseable {

  private static final Duration WORKER_TIMEOUT = Duration.ofSeconds(60);

  private final OsgiFramework framework;
  private final Settings settings;
  private final Deque<ServiceRegistration<Settings>> started = new ArrayDeque<>();

  public ProcessRoles(OsgiFramework framework, Settings settings) {
    this.framework = framework;
    this.settings = settings;
  }

  public Settings settings() {
    return settings;
  }

  /**
   * Whether the store is a shared PostgreSQL database. A local run always uses its own store,
   * whatever the home's settings say.
   */
  public boolean isShared() {
    return settings.durable() && ServerSettings.DATABASE.from(settings).isPresent();
  }

  public void startPlugIns() {
    framework.startPlugIns(settings.home().resolve("plugins"));
  }

  public void startStore() {
    start(isShared() ? "postgresql" : "sqlite");
  }

  /**
   * Starts the store, the JobTracker and the worker, if there is one. Returns once the worker has
   * reported its job types.
   */
  public void startTrackers() throws InterruptedException {
    startPlugIns();
    startStore();
    start("tracker");
    if (hasWorker()) {
      start("worker");
      if (!awaitWorker(WORKER_TIMEOUT)) {
        throw RefusedException.unavailable(
            "The worker did not report within " + Durations.format(WORKER_TIMEOUT) + ".", null);
      }
    }
  }

  /**
   * Starts what a server offers once its JobTracker runs: the APIs, and the firing of schedules.
   */
  public void startServices() {
    if (OidcSettings.ISSUER.isSetIn(settings)) {
      framework.start(OptionalBundle.OIDC);
    }
    start("web");
    start("ticks");
  }

  boolean hasWorker() {
    return RunSettings.SLOTS.from(settings) > 0;
  }

  public void start(String role) {
    start(role, Map.of());
  }

  /** Starts a role with extra settings that are known only after earlier roles have started. */
  public void start(String role, Map<String, String> more) {
    Map<String, String> values = new HashMap<>(settings.values());
    values.putAll(more);
    framework.publish(
        new Settings(
            settings.home(), settings.state(), settings.durable(), settings.clock(), values),
        role,
        started::push);
  }

  boolean awaitWorker(Duration timeout) throws InterruptedException {
    JobSubmissionProtocol tracker = framework.service(JobSubmissionProtocol.class);
    long deadline = System.nanoTime() + timeout.toNanos();
    while (tracker.workers().isEmpty()) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      Thread.sleep(2);
    }
    return true;
  }

  /** Stops all the roles. They can be started again afterwards. */
  @Override
  public void close() {
    while (!started.isEmpty()) {
      started.pop().unregister();
    }
  }
}

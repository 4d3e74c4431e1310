package dev.headway.cli.host;

import dev.headway.core.Durations;
import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.run.JobSubmissionProtocol;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.osgi.framework.ServiceRegistration;

/**
 * The parts that this process plays. They stop in the reverse of the order in which they started.
 */
public final class Roles implements AutoCloseable {
  public static final String SLOTS = "headway.slots";

  private static final Duration WORKER_PATIENCE = Duration.ofSeconds(60);

  private final Framework framework;
  private final Settings settings;
  private final Deque<ServiceRegistration<Settings>> started = new ArrayDeque<>();

  public Roles(Framework framework, Settings settings) {
    this.framework = framework;
    this.settings = settings;
  }

  /**
   * Returns once the worker, if there is to be one, has told the JobTracker which job types it has.
   */
  public void startTrackers() throws InterruptedException {
    framework.startPlugIns(settings.home().resolve("plugins"));
    start("tracker");
    if (settings.number(SLOTS, 1) > 0) {
      start("worker");
      awaitWorker();
    }
  }

  Settings settings() {
    return settings;
  }

  public void startWeb() {
    start("web");
  }

  private void start(String role) {
    started.push(framework.publish(settings, role));
    framework.checkComponents();
  }

  private void awaitWorker() throws InterruptedException {
    JobSubmissionProtocol tracker = framework.service(JobSubmissionProtocol.class);
    long deadline = System.nanoTime() + WORKER_PATIENCE.toNanos();
    while (tracker.workers().isEmpty()) {
      if (System.nanoTime() - deadline > 0) {
        throw RefusedException.unavailable(
            "The worker did not report within " + Durations.format(WORKER_PATIENCE) + ".", null);
      }
      Thread.sleep(2);
    }
  }

  @Override
  public void close() {
    while (!started.isEmpty()) {
      started.pop().unregister();
    }
  }
}

package dev.headway.runtime;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.cluster.HttpEndpoint;
import dev.headway.internal.cluster.WorkerTokens;
import dev.headway.internal.settings.ProcessSettings;
import dev.headway.internal.settings.ServerSettings;
import dev.headway.internal.settings.WorkerSettings;
import dev.headway.internal.worker.LocalWorker;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a worker for a server in another process. */
public final class WorkerProcess {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerProcess.class);

  private static final int PORT_FOR_PODS = 8082;

  private WorkerProcess() {}

  /** Runs until the worker is stopped, or the thread is interrupted. */
  @SuppressWarnings("try") // The body does not use the lock.
  public static void run(OsgiFramework framework, Home home, Map<String, String> options)
      throws IOException {
    Map<String, String> values = new HashMap<>(options);
    values.put(ProcessSettings.WORKER_TOKEN.key(), token(home));
    try (FileChannel lock = home.lock();
        ProcessRoles roles =
            new ProcessRoles(framework, home.settingsWithLogging(framework, values))) {
      if (!roles.hasWorker()) {
        throw RefusedException.invalid("A worker needs at least one slot.");
      }
      roles.start(
          "status", Map.of(ServerSettings.PORT.key(), String.valueOf(port(roles.settings()))));
      URI page = framework.service(HttpEndpoint.class).url();
      // Azkaban's scripts look for the port in this file.
      Files.writeString(home.folder().resolve("executor.port"), page.getPort() + "\n");
      roles.start("remote");
      roles.start(
          "worker", Map.of(ProcessSettings.STATUS_PORT.key(), String.valueOf(page.getPort())));
      LocalWorker worker = framework.service(LocalWorker.class);
      LOG.info("Worker {} is ready at {}", worker.report().heartbeat().worker().id(), page);
      LOG.info("The worker has stopped. {}", worker.awaitEnd());
    } catch (InterruptedException e) {
      LOG.info(
          "The worker has stopped. Running jobs continue, and the next start reattaches to them.");
    }
  }

  /** A Pod that is fetching its files must find the worker at the same port after a restart. */
  private static int port(Settings settings) {
    return ProcessSettings.LAUNCHER.from(settings).equals("kubernetes")
            && !WorkerSettings.STATUS_PORT.isSetIn(settings)
        ? PORT_FOR_PODS
        : WorkerSettings.STATUS_PORT.from(settings);
  }

  private static String token(Home home) throws IOException {
    Path file = home.folder().resolve("conf/worker.token");
    String given = System.getenv().getOrDefault(WorkerTokens.VARIABLE, "").strip();
    String token = given.isEmpty() && Files.exists(file) ? Files.readString(file).strip() : given;
    if (!token.matches("\\p{Graph}+")) {
      throw RefusedException.invalid(
          "A worker needs the server's token. Set "
              + WorkerTokens.VARIABLE
              + " to what is in the server's conf/worker.token.");
    }
    return token;
  }
}

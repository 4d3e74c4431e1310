package dev.headway.cli.server;

import dev.headway.core.RefusedException;
import dev.headway.internal.settings.RunSettings;
import dev.headway.internal.settings.ServerSettings;
import dev.headway.internal.settings.WorkerSettings;
import dev.headway.runtime.ServerUrls;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that a server and a worker have in common. */
public final class ServerOptions {
  private static final int HIGHEST_PORT = 65_535;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description =
          "The port to listen on. Default: 8081 for a server, 8082 for a worker on Kubernetes, and any free one for another worker")
  @Nullable Integer port;

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      description = "The address to listen on. Default: 127.0.0.1")
  @Nullable String bind;

  @Option(
      names = "--advertise",
      paramLabel = "URL",
      description =
          "Where other servers, workers and Pods reach this process, as headway.advertised.url says.")
  @Nullable String advertisedUrl;

  @Option(
      names = "--slots",
      paramLabel = "N",
      description = "How many jobs run here at once; with 0 a server has no worker. Default: 10")
  @Nullable Integer slots;

  @Option(
      names = "--labels",
      paramLabel = "LIST",
      description = "What jobs can ask for with headway.labels, such as gpu,eu.")
  @Nullable String labels;

  /** Returns the options as a map of settings. */
  public Map<String, String> values(String portKey) {
    if (port != null && (port < 0 || port > HIGHEST_PORT)) {
      throw RefusedException.invalid("--port must be from 0 to %d.".formatted(HIGHEST_PORT));
    }
    if (slots != null && slots < 0) {
      throw RefusedException.invalid("--slots cannot be negative.");
    }
    Map<String, String> values = new HashMap<>();
    Optional.ofNullable(port).ifPresent(given -> values.put(portKey, given.toString()));
    Optional.ofNullable(bind).ifPresent(given -> values.put(ServerSettings.BIND.key(), given));
    Optional.ofNullable(slots)
        .ifPresent(given -> values.put(RunSettings.SLOTS.key(), given.toString()));
    Optional.ofNullable(labels).ifPresent(given -> values.put(WorkerSettings.LABELS.key(), given));
    Optional.ofNullable(advertisedUrl)
        .ifPresent(
            given -> values.put(ServerSettings.ADVERTISED_URL.key(), ServerUrls.checked(given)));
    return values;
  }
}

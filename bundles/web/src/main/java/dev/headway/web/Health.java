package dev.headway.web;

import com.google.gson.Gson;
import dev.headway.core.Loops;
import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.cluster.Leadership;
import dev.headway.core.run.WorkerView;
import dev.headway.core.time.SteadyClock;
import dev.headway.web.http.Api;
import dev.headway.web.http.Exchange;
import dev.headway.web.http.Reply;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpStatus;

/** What needs no login and no leader. */
final class Health implements Api {
  static final Set<String> PATHS = Set.of("/status", "/metrics", "/health/live", "/health/ready");

  private final Settings settings;
  private final Optional<Leadership> leadership;
  private final Supplier<Optional<Desk>> desk;
  private volatile boolean hasBeenReady;

  Health(Settings settings, Optional<Leadership> leadership, Supplier<Optional<Desk>> desk) {
    this.settings = settings;
    this.leadership = leadership;
    this.desk = desk;
  }

  @Override
  public Reply answer(Exchange exchange) {
    if (!List.of("GET", "HEAD", "POST").contains(exchange.method())) {
      return failure(HttpStatus.METHOD_NOT_ALLOWED_405, "Only GET and POST are served.");
    }
    // Before anything is asked of a thread that may hang.
    if (exchange.path().equals("/health/live")) {
      return liveness();
    }
    Optional<Desk> open = desk.get();
    // The lease is asked first: the JobTracker may be waiting for a database that has frozen.
    boolean isStoreUp =
        leadership.map(Leadership::isStoreUp).orElse(true)
            && open.map(any -> any.tracker.isStoreUp()).orElse(true);
    Optional<String> leader =
        leadership.flatMap(Leadership::otherLeader).filter(any -> open.isEmpty());
    boolean isReady = isStoreUp && (open.isPresent() || leader.isPresent());
    if (isReady) {
      hasBeenReady = true;
    }
    Optional<Desk> working = open.filter(any -> isStoreUp);
    return switch (exchange.path()) {
      case "/health/ready" ->
          isReady
              ? Reply.text("Ready.\n")
              : Reply.text(isStoreUp ? "No server leads.\n" : "The database is away.\n")
                  .withStatus(HttpStatus.SERVICE_UNAVAILABLE_503);
      case "/metrics" ->
          Reply.text(
              Metrics.ofProcess(
                      open.isPresent(),
                      isStoreUp,
                      SteadyClock.warningOf(settings.clock()).isPresent())
                  + working.map(any -> any.metrics.ofSite()).orElse(""));
      default ->
          status(open.isPresent(), isStoreUp, leader, working)
              .withStatus(
                  hasBeenReady || open.isPresent() || leader.isPresent()
                      ? HttpStatus.OK_200
                      : HttpStatus.SERVICE_UNAVAILABLE_503);
    };
  }

  /** Of a server or a worker. */
  static Reply liveness() {
    List<String> stalled = Loops.stalled();
    return stalled.isEmpty()
        ? Reply.text("Alive.\n")
        : Reply.text(String.join("\n", stalled) + "\n")
            .withStatus(HttpStatus.SERVICE_UNAVAILABLE_503);
  }

  /** Azkaban's members, and the server's role. */
  private Reply status(
      boolean leads, boolean isStoreUp, Optional<String> leader, Optional<Desk> working) {
    Map<Integer, Object> executors = new TreeMap<>();
    for (WorkerView worker : working.map(Health::workersOf).orElse(List.of())) {
      int number = WorkerView.numberOf(worker.id());
      executors.put(
          number,
          Map.of(
              "id",
              number,
              "host",
              worker.host(),
              "port",
              worker.resources().port(),
              "isActive",
              worker.note() == null));
    }
    Runtime runtime = Runtime.getRuntime();
    Map<String, Object> status =
        new TreeMap<>(
            Map.of(
                "version",
                settings.text("headway.version").orElse("unknown"),
                "pid",
                Long.toString(ProcessHandle.current().pid()),
                "installationPath",
                settings.home().toString(),
                "usedMemory",
                runtime.totalMemory() - runtime.freeMemory(),
                "xmx",
                runtime.maxMemory(),
                "isDatabaseUp",
                isStoreUp,
                "executorStatusMap",
                executors,
                "role",
                leads ? "leader" : "standby"));
    leader.ifPresent(url -> status.put("leader", url));
    SteadyClock.warningOf(settings.clock()).ifPresent(warning -> status.put("clock", warning));
    working
        .flatMap(any -> any.cluster.shortage())
        .ifPresent(reason -> status.put("shortage", reason));
    return Reply.json(new Gson().toJson(status));
  }

  private static List<WorkerView> workersOf(Desk desk) {
    try {
      return desk.tracker.workers();
    } catch (RefusedException storeJustWent) {
      return List.of();
    }
  }

  @Override
  public Reply failure(int status, String message) {
    return Reply.json(new Gson().toJson(Map.of("error", message))).withStatus(status);
  }
}

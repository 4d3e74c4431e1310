package dev.headway.web;

import com.google.gson.Gson;
import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.http.Exchange;
import dev.headway.http.Liveness;
import dev.headway.http.Reply;
import dev.headway.http.RouteGroup;
import dev.headway.internal.cluster.Leadership;
import dev.headway.internal.run.WorkerView;
import dev.headway.internal.settings.ProcessSettings;
import dev.headway.internal.time.SteadyClock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpStatus;

/** Serves {@code /status} and the health checks, which need no login and no leader. */
public final class HealthRoutes implements RouteGroup {

  private final Settings settings;
  private final Optional<Leadership> leadership;
  private final Supplier<Optional<LeaderServices>> leaderServices;
  private volatile boolean hasBeenReady;

  HealthRoutes(
      Settings settings,
      Optional<Leadership> leadership,
      Supplier<Optional<LeaderServices>> leaderServices) {
    this.settings = settings;
    this.leadership = leadership;
    this.leaderServices = leaderServices;
  }

  @Override
  public Set<String> paths() {
    return Set.of("/status", Liveness.PATH, "/health/ready");
  }

  @Override
  public Audience audience() {
    return Audience.MONITORING;
  }

  @Override
  public Reply answer(Exchange exchange) {
    if (!List.of("GET", "HEAD", "POST").contains(exchange.method())) {
      return failure(HttpStatus.METHOD_NOT_ALLOWED_405, "Only GET and POST are served.");
    }
    // Answer this first, before calling any service whose thread may hang.
    if (exchange.path().equals(Liveness.PATH)) {
      return Liveness.reply();
    }
    Optional<LeaderServices> ifLeading = leaderServices.get();
    // The lease is checked first, because the JobTracker may be blocked on a database that has
    // frozen.
    boolean isStoreUp =
        leadership.map(Leadership::isStoreUp).orElse(true)
            && ifLeading.map(any -> any.tracker.isStoreUp()).orElse(true);
    Optional<String> leader =
        leadership.flatMap(Leadership::otherLeader).filter(any -> ifLeading.isEmpty());
    boolean isReady = isStoreUp && (ifLeading.isPresent() || leader.isPresent());
    if (isReady) {
      hasBeenReady = true;
    }
    Optional<LeaderServices> ifStoreUp = ifLeading.filter(any -> isStoreUp);
    return switch (exchange.path()) {
      case "/health/ready" ->
          isReady
              ? Reply.text("Ready.\n")
              : Reply.text(isStoreUp ? "No server leads.\n" : "The database is unavailable.\n")
                  .withStatus(HttpStatus.SERVICE_UNAVAILABLE_503);

      default ->
          status(ifLeading.isPresent(), isStoreUp, leader, ifStoreUp)
              .withStatus(
                  hasBeenReady || ifLeading.isPresent() || leader.isPresent()
                      ? HttpStatus.OK_200
                      : HttpStatus.SERVICE_UNAVAILABLE_503);
    };
  }

  /** Builds the reply to {@code /status}: the members that Azkaban has, and the server's role. */
  private Reply status(
      boolean leads,
      boolean isStoreUp,
      Optional<String> leader,
      Optional<LeaderServices> ifStoreUp) {
    Map<Integer, Object> executors = new TreeMap<>();
    for (WorkerView worker : ifStoreUp.map(HealthRoutes::workersOf).orElse(List.of())) {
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
                ProcessSettings.VERSION.from(settings),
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
    ifStoreUp
        .flatMap(any -> any.cluster.diskShortage())
        .ifPresent(reason -> status.put("shortage", reason));
    return Reply.json(new Gson().toJson(status));
  }

  private static List<WorkerView> workersOf(LeaderServices leaderServices) {
    try {
      return leaderServices.cluster.snapshot().workers().stream()
          .filter(WorkerView::isInService)
          .toList();
    } catch (RefusedException storeUnavailable) {
      return List.of();
    }
  }
}

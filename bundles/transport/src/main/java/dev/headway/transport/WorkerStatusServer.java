package dev.headway.transport;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.Gson;
import dev.headway.core.Settings;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.worker.Resources;
import dev.headway.http.BodySpool;
import dev.headway.http.Exchange;
import dev.headway.http.HttpFailure;
import dev.headway.http.HttpListener;
import dev.headway.http.Liveness;
import dev.headway.http.Parameters;
import dev.headway.http.Reply;
import dev.headway.http.RequestHandler;
import dev.headway.http.RouteGroup;
import dev.headway.internal.cluster.HttpEndpoint;
import dev.headway.internal.io.DiskReserve;
import dev.headway.internal.io.Hashes;
import dev.headway.internal.run.WorkerView;
import dev.headway.internal.settings.ProcessSettings;
import dev.headway.internal.worker.AttemptReport;
import dev.headway.internal.worker.Heartbeat;
import dev.headway.internal.worker.LocalWorker;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/**
 * The HTTP server of a standalone worker. It serves a status page, health checks, task outputs and
 * the routes of Azkaban's executor.
 */
@Component(immediate = true, service = HttpEndpoint.class)
public final class WorkerStatusServer implements HttpEndpoint, RouteGroup {
  private final Settings settings;
  private final HttpListener listener;
  private volatile Optional<LocalWorker> worker = Optional.empty();

  @Activate
  public WorkerStatusServer(
      @Reference(target = Settings.STATUS_PAGE) Settings settings, @Reference OutputRoute outputs)
      throws Exception {
    this.settings = settings;
    RequestHandler calls =
        new RequestHandler(
            "web-clients",
            BodySpool.in(settings.state().resolve("uploads"), DiskReserve.minimumFree(settings)));
    Handler.Abstract handler =
        new Handler.Abstract() {
          @Override
          public boolean handle(Request request, Response response, Callback callback) {
            String path = String.valueOf(request.getHttpURI().getPath());
            RouteGroup api =
                path.startsWith(LocalWorker.OUTPUTS) || path.startsWith(LocalWorker.ATTEMPT_FILES)
                    ? outputs
                    : WorkerStatusServer.this;
            calls.handle(api, request, response, callback);
            return true;
          }
        };
    handler.addBean(calls);
    this.listener = new HttpListener(settings, handler);
    listener.start();
  }

  @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
  public void setWorker(LocalWorker started) {
    started.listenAt(listener.advertisedUrl());
    worker = Optional.of(started);
  }

  public void unsetWorker(LocalWorker stopped) {
    worker = Optional.empty();
  }

  @Override
  public URI advertisedUrl() {
    return listener.advertisedUrl();
  }

  @Override
  public URI url() {
    return listener.url();
  }

  @Override
  public Set<String> paths() {
    return Set.of("/");
  }

  @Override
  public Audience audience() {
    return Audience.MONITORING;
  }

  @Override
  public Reply answer(Exchange exchange) {
    LocalWorker local =
        worker.orElseThrow(
            () -> new HttpFailure(HttpStatus.SERVICE_UNAVAILABLE_503, "The worker is starting."));
    LocalWorker.Report report = local.report();
    return switch (exchange.path()) {
      case "/", "/status" -> Reply.text(page(report));
      case Liveness.PATH -> Liveness.reply();
      case "/health/ready" ->
          report.fault() == null
              ? Reply.text("Ready.\n")
              : Reply.text(report.fault() + "\n").withStatus(HttpStatus.SERVICE_UNAVAILABLE_503);
      case "/executor" -> handleExecutorAction(exchange, local);
      case "/serverStatistics" -> statistics(exchange, report);
      default ->
          failure(HttpStatus.NOT_FOUND_404, "There is nothing at %s.".formatted(exchange.path()));
    };
  }

  /**
   * Builds the status page. It shows attempts only by number, because anyone who can reach the port
   * can read it.
   */
  private String page(LocalWorker.Report report) {
    Heartbeat heartbeat = report.heartbeat();
    Resources machine = heartbeat.resources();
    List<String> lines =
        new ArrayList<>(
            List.of(
                "Headway "
                    + ProcessSettings.VERSION.from(settings)
                    + ", worker "
                    + heartbeat.worker().id(),
                "",
                "JobTracker: " + requireNonNullElse(report.fault(), "It answers."),
                "Takes work: "
                    + (machine.refusal() == null ? "Yes." : "No, it " + machine.refusal() + "."),
                "Slots:      "
                    + running(heartbeat).count()
                    + " of "
                    + heartbeat.slots()
                    + " in use",
                "Memory:     "
                    + (machine.freeMemory() >> 20)
                    + " MB free"
                    + (machine.memory() < 0
                        ? ""
                        : "; jobs may ask for " + (machine.memory() >> 20) + " MB"),
                "Disk:       " + (machine.freeDisk() >> 20) + " MB free",
                "Load:       " + machine.load() + " on " + machine.processors() + " processors",
                "Labels:     " + String.join(", ", machine.labels()),
                "Job types:  "
                    + heartbeat.jobTypes().stream()
                        .map(JobTypeDescription::name)
                        .collect(Collectors.joining(", ")),
                ""));
    running(heartbeat)
        .forEach(
            attempt ->
                lines.add(
                    "Run "
                        + attempt.attempt().run().id()
                        + ", job "
                        + attempt.attempt().task().job()
                        + ", attempt "
                        + attempt.attempt().number()
                        + ": "
                        + attempt.phase()));
    return String.join("\n", lines) + "\n";
  }

  private static Stream<AttemptReport> running(Heartbeat heartbeat) {
    return heartbeat.attempts().stream()
        .filter(attempt -> attempt.phase() != AttemptReport.Phase.ENDED);
  }

  /**
   * Handles {@code /executor}. Start-up scripts for Azkaban call {@code activate} without a token,
   * so that call reports success but changes nothing.
   */
  private Reply handleExecutorAction(Exchange exchange, LocalWorker local) {
    Parameters query = exchange.query();
    String action =
        query
            .optional("action")
            .or(
                () ->
                    exchange
                        .header("Content-Type")
                        .filter(type -> type.contains("urlencoded"))
                        .flatMap(any -> exchange.form().parameters().optional("action")))
            .orElse("");
    if (action.equals("activate") && !hasToken(exchange)) {
      return json(Map.of("status", "success"));
    }
    requireToken(exchange);
    switch (action) {
      case "ping" -> {
        return json(Map.of("status", "alive"));
      }
      case "getStatus" -> {
        return json(
            Map.of(
                "status",
                "success",
                "executor_id",
                String.valueOf(WorkerView.numberOf(local.report().heartbeat().worker().id())),
                "isActive",
                String.valueOf(local.report().isActive())));
      }
      case "activate", "deactivate" -> local.setActive(action.equals("activate"));
      case "shutdown" ->
          CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS)
              .execute(() -> local.end("A shutdown was requested on its HTTP port."));
      // Nothing to do, because job types are reloaded whenever their files change.
      case "reloadJobTypePlugins" -> {}
      default ->
          throw new HttpFailure(
              HttpStatus.BAD_REQUEST_400,
              "'action' must be ping, getStatus, activate, deactivate, shutdown or reloadJobTypePlugins.");
    }
    return json(Map.of("status", "success"));
  }

  private Reply statistics(Exchange exchange, LocalWorker.Report report) {
    requireToken(exchange);
    Heartbeat heartbeat = report.heartbeat();
    Resources machine = heartbeat.resources();
    return json(
        Map.of(
            "remainingMemoryPercent",
                Math.min(100, 100.0 * machine.freeMemory() / Math.max(1, machine.memory())),
            "remainingMemoryInMB", machine.freeMemory() >> 20,
            "remainingFlowCapacity", heartbeat.slots() - running(heartbeat).count(),
            "numberOfAssignedFlows",
                running(heartbeat).map(attempt -> attempt.attempt().run()).distinct().count(),
            "lastDispatchedTime", report.lastLaunchTime(),
            "cpuUsage", machine.processorUse()));
  }

  private boolean hasToken(Exchange exchange) {
    return exchange
        .header("Authorization")
        .map(Hashes::of)
        .equals(
            Optional.of(
                Hashes.of("Bearer " + ProcessSettings.WORKER_TOKEN.from(settings).orElseThrow())));
  }

  private void requireToken(Exchange exchange) {
    if (!hasToken(exchange)) {
      throw new HttpFailure(
          HttpStatus.UNAUTHORIZED_401,
          "This needs the worker's token, as 'Authorization: Bearer TOKEN'.");
    }
  }

  private static Reply json(Map<String, ?> members) {
    return Reply.json(new Gson().toJson(members));
  }

  @Deactivate
  public void stop() throws Exception {
    listener.stop();
  }
}

package dev.headway.web;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.Gson;
import dev.headway.core.Hashes;
import dev.headway.core.Settings;
import dev.headway.core.cluster.Door;
import dev.headway.core.cluster.WorkerTokens;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.run.WorkerView;
import dev.headway.core.worker.AttemptReport;
import dev.headway.core.worker.Heartbeat;
import dev.headway.core.worker.LocalWorker;
import dev.headway.core.worker.Resources;
import dev.headway.web.http.Api;
import dev.headway.web.http.CallHandler;
import dev.headway.web.http.Exchange;
import dev.headway.web.http.Failure;
import dev.headway.web.http.Parameters;
import dev.headway.web.http.Reply;
import dev.headway.web.http.Spool;
import dev.headway.web.transport.OutputRoute;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
 * The port of a worker that is on its own: a page about it, and the routes of Azkaban's executor.
 */
@Component(immediate = true, service = Door.class)
public final class StatusPage implements Door, Api {
  private final Settings settings;
  private final Listener listener;
  private volatile Optional<LocalWorker> worker = Optional.empty();

  @Activate
  public StatusPage(@Reference(target = Settings.STATUS_PAGE) Settings settings) throws Exception {
    this.settings = settings;
    CallHandler calls =
        new CallHandler(
            "web-clients", Spool.in(settings.state().resolve("uploads"), settings.diskReserve()));
    Handler.Abstract handler =
        new Handler.Abstract() {
          @Override
          public boolean handle(Request request, Response response, Callback callback) {
            Api api =
                OutputRoute.isFor(String.valueOf(request.getHttpURI().getPath()))
                    ? new OutputRoute(worker)
                    : StatusPage.this;
            calls.handle(api, request, response, callback);
            return true;
          }
        };
    handler.addBean(calls);
    this.listener = new Listener(settings, handler, new Connections());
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
  public Reply answer(Exchange exchange) {
    LocalWorker local =
        worker.orElseThrow(
            () -> new Failure(HttpStatus.SERVICE_UNAVAILABLE_503, "The worker is starting."));
    LocalWorker.Report report = local.report();
    return switch (exchange.path()) {
      case "/", "/status" -> Reply.text(page(report));
      case "/health/live" -> Health.liveness();
      case "/health/ready" ->
          report.fault() == null
              ? Reply.text("Ready.\n")
              : Reply.text(report.fault() + "\n").withStatus(HttpStatus.SERVICE_UNAVAILABLE_503);
      case "/executor" -> act(exchange, local);
      case "/serverStatistics" -> statistics(exchange, report);
      default ->
          failure(HttpStatus.NOT_FOUND_404, "There is nothing at %s.".formatted(exchange.path()));
    };
  }

  /**
   * Attempts are known by their numbers alone, since anybody who can reach the port can read it.
   */
  private String page(LocalWorker.Report report) {
    Heartbeat heartbeat = report.heartbeat();
    Resources machine = heartbeat.resources();
    List<String> lines =
        new ArrayList<>(
            List.of(
                "Headway "
                    + settings.text("headway.version").orElse("")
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
                    + " MB free; jobs may ask for "
                    + (machine.memory() >> 20)
                    + " MB",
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
   * Start-up scripts call {@code activate} with no token, so that succeeds, and changes nothing.
   */
  private Reply act(Exchange exchange, LocalWorker local) {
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
              .execute(() -> local.end("It was asked to, on its port."));
      // They are reloaded whenever they change.
      case "reloadJobTypePlugins" -> {}
      default ->
          throw new Failure(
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
            Optional.of(Hashes.of("Bearer " + settings.text(WorkerTokens.SETTING).orElseThrow())));
  }

  private void requireToken(Exchange exchange) {
    if (!hasToken(exchange)) {
      throw new Failure(
          HttpStatus.UNAUTHORIZED_401,
          "This needs the worker's token, as 'Authorization: Bearer TOKEN'.");
    }
  }

  private static Reply json(Map<String, ?> members) {
    return Reply.json(new Gson().toJson(members));
  }

  @Override
  public Reply failure(int status, String message) {
    return json(Map.of("error", message)).withStatus(status);
  }

  @Deactivate
  public void stop() throws Exception {
    listener.stop();
  }
}

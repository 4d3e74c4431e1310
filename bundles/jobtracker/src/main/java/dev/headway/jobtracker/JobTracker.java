package dev.headway.jobtracker;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.Project;
import dev.headway.core.project.ProjectReader;
import dev.headway.core.project.PropertyResolver;
import dev.headway.core.run.AttemptProperties;
import dev.headway.core.run.Control;
import dev.headway.core.run.FailureAction;
import dev.headway.core.run.JobControl;
import dev.headway.core.run.JobSubmissionProtocol;
import dev.headway.core.run.LogPage;
import dev.headway.core.run.Occasion;
import dev.headway.core.run.RetryOptions;
import dev.headway.core.run.RunEvent;
import dev.headway.core.run.RunOptions;
import dev.headway.core.run.RunQuery;
import dev.headway.core.run.RunSummary;
import dev.headway.core.run.RunView;
import dev.headway.core.run.Strictness;
import dev.headway.core.run.WorkerView;
import dev.headway.core.scheduling.TaskScheduler;
import dev.headway.core.store.AuditLog;
import dev.headway.core.store.PendingEntry;
import dev.headway.core.store.ProjectStore;
import dev.headway.core.store.RunRecord;
import dev.headway.core.store.RunStore;
import dev.headway.core.task.Plan;
import dev.headway.core.task.PlanView;
import dev.headway.core.trigger.Firing;
import dev.headway.core.worker.Heartbeat;
import dev.headway.core.worker.HeartbeatReply;
import dev.headway.core.worker.InterTrackerProtocol;
import dev.headway.jobtracker.catalog.Amendments;
import dev.headway.jobtracker.catalog.RunGraphs;
import dev.headway.jobtracker.catalog.Versions;
import dev.headway.jobtracker.graph.RunGraph;
import dev.headway.jobtracker.properties.CurrentDefaults;
import dev.headway.jobtracker.properties.JobProperties;
import dev.headway.jobtracker.state.ControlRequest;
import dev.headway.jobtracker.state.LiveRuns;
import dev.headway.jobtracker.state.Tracker;
import dev.headway.jobtracker.task.Summaries;
import dev.headway.jobtracker.view.Logs;
import dev.headway.jobtracker.view.ResolvedProperties;
import dev.headway.jobtracker.view.RunViews;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.LoggerFactory;

/** The JobTracker as others see it: the service for clients, and the one for workers. */
@Component(
    immediate = true,
    service = {JobSubmissionProtocol.class, InterTrackerProtocol.class, JobTracker.class},
    property = InterTrackerProtocol.LOCAL)
public final class JobTracker
    implements JobSubmissionProtocol, InterTrackerProtocol, AutoCloseable {
  private final ProjectStore projects;
  private final RunStore store;
  private final Versions versions;
  private final EventLoop loop;
  private final RunViews views;
  private final Logs logs;
  private final ResolvedProperties resolved;
  private final CurrentDefaults site;
  private final RequestCheck requests;
  private final Clock clock;

  /** The one worker that this site has had, or null before the first has reported. */
  private final AtomicReference<@Nullable String> firstWorker = new AtomicReference<>();

  private volatile boolean isCluster;

  @Activate
  public JobTracker(
      @Reference(target = Settings.TRACKER) Settings settings,
      @Reference ProjectStore projects,
      @Reference RunStore store,
      @Reference Versions versions,
      @Reference Amendments amendments,
      @Reference TaskScheduler scheduler,
      @Reference ProjectReader reader,
      @Reference PropertyResolver resolver)
      throws IOException {
    this.projects = projects;
    this.store = store;
    this.clock = settings.clock();
    this.versions = versions;
    this.site = new CurrentDefaults(settings, reader);
    JobProperties properties = new JobProperties(settings, site, resolver, amendments);
    this.requests = new RequestCheck(properties, settings.number("azkaban.flow.retry.limit", 2));
    RunGraphs graphs = new RunGraphs(versions, store);
    this.loop =
        new EventLoop(
            new Tracker.Parts(store, graphs, scheduler, properties, amendments, settings));
    this.views =
        new RunViews(
            store, graphs, runId -> loop.call(tracker -> tracker.waits(runId)), settings.clock());
    this.logs = new Logs(store, graphs);
    this.resolved = new ResolvedProperties(store, graphs, properties, clock);
  }

  @Override
  public Submitted submit(Project project, String flow, RunOptions options, String user) {
    return submit(project, flow, options, user, Occasion.manual(clock.millis(), clock.getZone()));
  }

  @Override
  public Submitted submit(
      Project project,
      String flow,
      RunOptions options,
      String user,
      Occasion occasion,
      Strictness strictness) {
    site.refresh();
    store
        .shortage()
        .ifPresent(
            reason -> {
              throw RefusedException.unavailable(reason, null);
            });
    RunGraph graph = versions.graph(latest(project.id()), flow);
    List<String> warnings = requests.of(graph, options, strictness);
    RunOptions effective = withFlowsFailureAction(options, graph.flow());
    return new Submitted(
        loop.call(tracker -> tracker.submit(graph, effective, user, occasion, warnings)), warnings);
  }

  @Override
  public List<String> check(
      Project project, String flow, RunOptions options, Strictness strictness) {
    return requests.of(versions.graph(latest(project.id()), flow), options, strictness);
  }

  @Override
  public List<Optional<String>> fire(List<Firing> firings) {
    site.refresh();
    Map<Long, Project> latest = new HashMap<>();
    Optional<String> shortage = store.shortage();
    List<Function<Tracker, Optional<String>>> steps =
        firings.stream().map(firing -> prepare(firing, latest, shortage)).toList();
    return loop.call(tracker -> steps.stream().map(step -> step.apply(tracker)).toList());
  }

  /**
   * Reads the store on the caller's thread. A refusal is kept for the tracker, which stores it with
   * the tick.
   */
  private Function<Tracker, Optional<String>> prepare(
      Firing firing, Map<Long, Project> latest, Optional<String> shortage) {
    try {
      shortage.ifPresent(
          reason -> {
            throw RefusedException.conflict(reason);
          });
      RunGraph graph =
          versions.graph(latest.computeIfAbsent(firing.projectId(), this::latest), firing.flow());
      List<String> warnings = RequestCheck.warnings(graph, firing.options());
      return tracker ->
          tracker.fire(
              firing,
              () -> graph,
              withFlowsFailureAction(firing.options(), graph.flow()),
              warnings);
    } catch (RuntimeException e) {
      RefusedException refusal = e instanceof RefusedException known ? known : faultIn(firing, e);
      if (refusal.kind() == RefusedException.Kind.UNAVAILABLE) {
        throw refusal;
      }
      return tracker ->
          tracker.fire(
              firing,
              () -> {
                throw refusal;
              },
              firing.options(),
              List.of());
    }
  }

  /** It must not hold up the other firings of its batch. */
  private static RefusedException faultIn(Firing firing, RuntimeException fault) {
    LoggerFactory.getLogger(JobTracker.class)
        .error("Flow {} could not be started.", firing.flow(), fault);
    return RefusedException.conflict(
        "The JobTracker met a fault of its own in starting the run. Its log has the details.");
  }

  /** The caller's record is as old as its look-up. */
  private Project latest(long projectId) {
    Project project =
        projects
            .find(projectId)
            .orElseThrow(() -> RefusedException.notFound("The project has been purged."));
    if (project.isDeleted()) {
      throw RefusedException.notFound("Project %s has been deleted.".formatted(project.name()));
    }
    return project;
  }

  private static RunOptions withFlowsFailureAction(RunOptions options, FlowDefinition flow) {
    return Optional.ofNullable(flow.config().get(FailureAction.CONFIG_KEY))
        .filter(property -> !options.overridesFailureAction())
        .flatMap(property -> FailureAction.named(property.value()))
        .map(options::withFailureAction)
        .orElse(options);
  }

  @Override
  public void control(long runId, Control control, RetryOptions options, String user) {
    ControlRequest request = request(runId, options, user);
    steer(tracker -> tracker.control(request, control));
  }

  @Override
  public void control(
      long runId, String nestedId, JobControl control, RetryOptions options, String user) {
    ControlRequest request = request(runId, options, user);
    steer(tracker -> tracker.control(request, nestedId, control));
  }

  private void steer(Consumer<Tracker> control) {
    Optional<AuditLog.Entry> entry = PendingEntry.take();
    loop.run(control.andThen(tracker -> entry.ifPresent(tracker::audit)));
  }

  /** Reads the latest version on the caller's thread. */
  private ControlRequest request(long runId, RetryOptions options, String user) {
    Optional<RunGraph> graph =
        options.latest()
            ? Optional.of(summary(runId))
                .map(run -> versions.graph(latest(run.projectId()), run.flow()))
            : Optional.empty();
    return new ControlRequest(runId, user, graph, options.missingFiles());
  }

  @Override
  public boolean isAdmitting() {
    return store.isAdmitting();
  }

  @Override
  public synchronized void setAdmitting(boolean admitting) {
    store.setAdmitting(admitting);
    loop.run(tracker -> tracker.setAdmitting(admitting));
  }

  @Override
  public RunSummary summary(long runId) {
    return store.run(runId).orElseThrow(() -> LiveRuns.noSuchRun(runId)).summary();
  }

  @Override
  public List<RunSummary> runs(RunQuery query, int skip, int limit) {
    return store.runs(query, skip, limit).stream().map(RunRecord::summary).toList();
  }

  @Override
  public long count(RunQuery query) {
    return store.count(query);
  }

  @Override
  public RunView run(long runId) {
    return views.whole(runId);
  }

  @Override
  public RunView changes(long runId, long since) {
    return views.changes(runId, since);
  }

  @Override
  public List<Long> unfinishedRuns(Project project, String flow) {
    return loop.call(tracker -> tracker.unfinishedRuns(project.id(), flow));
  }

  @Override
  public LogPage jobLog(long runId, String nestedId, OptionalInt attempt, long offset, int length) {
    return logs.ofJob(runId, nestedId, attempt, offset, length);
  }

  @Override
  public AttemptProperties properties(long runId, String nestedId, OptionalInt attempt) {
    return resolved.of(runId, nestedId, attempt, workers());
  }

  @Override
  public List<PlanView> plans(long runId, String nestedId) {
    return logs.plans(runId, nestedId).stream().map(Summaries::view).toList();
  }

  @Override
  public LogPage taskLog(
      long runId, String nestedId, int task, OptionalInt attempt, long offset, int length) {
    return logs.ofTask(runId, nestedId, task, attempt, offset, length);
  }

  @Override
  public String storeParcel(Path zip) throws IOException {
    if (Files.size(zip) > Plan.LARGEST_PARCEL) {
      throw RefusedException.invalid(Plan.PARCEL_LIMIT);
    }
    try (InputStream content = Files.newInputStream(zip)) {
      return projects.keepParcel(content, clock.millis());
    }
  }

  @Override
  public String jobLogTail(long runId, String nestedId, int attempt, int length) {
    return logs.tailOfJob(runId, nestedId, attempt, length);
  }

  @Override
  public LogPage runLog(long runId, long offset, int length) {
    return logs.ofRun(runId, offset, length);
  }

  @Override
  public List<WorkerView> workers() {
    return loop.call(Tracker::workers);
  }

  @Override
  public boolean isStoreUp() {
    return loop.isStoreUp();
  }

  @Override
  public Subscription subscribe(Consumer<RunEvent> listener) {
    return loop.subscribe(listener);
  }

  @Override
  public CompletableFuture<HeartbeatReply> heartbeat(Heartbeat heartbeat) {
    site.refreshIfChanged(heartbeat.worker().id(), heartbeat.jobTypeSources());
    firstWorker.compareAndSet(null, heartbeat.worker().id());
    if (!isCluster
        && (heartbeat.resources().isRemote()
            || !heartbeat.worker().id().equals(firstWorker.get()))) {
      try {
        changeRules(ClusterRules::asCluster);
        isCluster = true;
      } catch (RefusedException refusal) {
        return CompletableFuture.failedFuture(refusal);
      }
    }
    return loop.heartbeat(heartbeat);
  }

  EventLoop loop() {
    return loop;
  }

  synchronized void changeRules(UnaryOperator<ClusterRules> change) {
    ClusterRules changed = change.apply(store.rules());
    Runnable storing = PendingEntry.carriedTo(() -> store.setRules(changed));
    // On the tracker's thread, so that a write which is in doubt makes it read the store again.
    loop.run(
        tracker -> {
          storing.run();
          tracker.setRules(changed);
        });
  }

  @Override
  public InputStream openArchive(String archiveHash) throws IOException {
    return projects.openArchive(archiveHash);
  }

  @Deactivate
  @Override
  public void close() {
    loop.close();
  }
}

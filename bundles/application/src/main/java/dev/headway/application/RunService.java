package dev.headway.application;

import dev.headway.auth.access.Caller;
import dev.headway.core.RefusedException;
import dev.headway.core.run.Occasion;
import dev.headway.core.user.Right;
import dev.headway.internal.project.AttemptProperties;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.run.JobControl;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.run.PlanView;
import dev.headway.internal.run.RetryOptions;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.RunQuery;
import dev.headway.internal.run.RunSummary;
import dev.headway.internal.run.RunView;
import dev.headway.internal.run.Strictness;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import dev.headway.internal.trigger.Schedules;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts, reads and controls runs. */
public final class RunService {
  /**
   * A run with its nodes, the masks for the secrets in its options and outputs, and the latest
   * version number of its project.
   */
  public record RunDetails(RunView view, Masks masks, int latestVersion) {
    public NodeView node(String nestedId) {
      return view.flow()
          .jobs()
          .filter(job -> job.nestedId().equals(nestedId))
          .findFirst()
          .orElseThrow(
              () ->
                  RefusedException.notFound(
                      "Run %d has no job named '%s'.".formatted(view.summary().id(), nestedId)));
    }
  }

  /** A run without its nodes, with its project's name. */
  public record ListedRun(RunSummary run, String project) {}

  private final AccessControl access;
  private final AuditRecorder auditor;
  private final ProjectCatalog catalog;
  private final JobSubmissionProtocol tracker;
  private final Schedules schedules;
  private final AtomicInteger unreadEvents = new AtomicInteger();

  RunService(AccessControl access, BackendServices services) {
    this.access = access;
    this.auditor = services.auditor();
    this.catalog = services.catalog();
    this.tracker = services.tracker();
    this.schedules = services.schedules();
  }

  /** Starts a run. If no logical time is given, the current time is used. */
  public JobSubmissionProtocol.Submitted submit(
      Caller caller,
      String projectName,
      String flow,
      RunOptions options,
      Optional<String> logicalTime,
      Strictness strictness) {
    Project project = access.project(caller, projectName, Right.EXECUTE);
    List<String> warnings = new ArrayList<>();
    JobSubmissionProtocol.Submitted run =
        tracker.submit(
            project,
            flow,
            withoutAdminOnlyKeys(caller, options, strictness, warnings),
            caller.name(),
            schedules.occasionOf(project.id(), flow, logicalTime),
            strictness);
    warnings.addAll(run.warnings());
    return new JobSubmissionProtocol.Submitted(run.runId(), warnings);
  }

  /**
   * Starts another run of a run's flow, in which masked values that are sent back keep the first
   * run's secrets. A person's own secret is lent only to those who could get it anyway, by retrying
   * the run on an upload of theirs.
   */
  public JobSubmissionProtocol.Submitted repeat(
      Caller caller, long runId, RunOptions options, Optional<String> logicalTime) {
    RunSummary run = access.run(caller, runId, Right.EXECUTE);
    Project project =
        catalog
            .find(run.projectId())
            .filter(found -> !found.isDeleted())
            .orElseThrow(
                () ->
                    RefusedException.notFound(
                        "The project of run %d has been deleted.".formatted(runId)));
    boolean mayReuse =
        run.occasion().source() != Occasion.Source.MANUAL
            || run.submitUser().equals(caller.name())
            || project.rules().allow(caller.user(), Right.WRITE);
    if (!mayReuse) {
      options
          .values()
          .forEach(
              (key, value) -> {
                if (value.contains(Masks.MASK)) {
                  throw RefusedException.forbidden(
                      "%s gave the secret in '%s', so you have to give your own."
                          .formatted(run.submitUser(), key));
                }
              });
    }
    return submit(
        caller,
        project.name(),
        run.flow(),
        MaskedValues.restore(options, run.options(), masksOf(tracker.run(runId))),
        logicalTime,
        Strictness.STRICT);
  }

  /**
   * Removes the keys that only a server admin may set, with a warning for each. With STRICT, such a
   * key is refused instead.
   */
  static RunOptions withoutAdminOnlyKeys(
      Caller caller, RunOptions options, Strictness strictness, List<String> warnings) {
    Map<String, Map<String, String>> byNode = new HashMap<>();
    options
        .nodeProperties()
        .forEach(
            (node, properties) ->
                byNode.put(node, withoutAdminOnlyKeys(caller, properties, strictness, warnings)));
    return options
        .withParameters(withoutAdminOnlyKeys(caller, options.parameters(), strictness, warnings))
        .withNodeProperties(byNode);
  }

  private static Map<String, String> withoutAdminOnlyKeys(
      Caller caller, Map<String, String> parameters, Strictness strictness, List<String> warnings) {
    Map<String, String> allowed = new HashMap<>();
    parameters.forEach(
        (key, value) -> {
          if (value.equals(Masks.MASK) || (value.contains("://") && value.contains(Masks.MASK))) {
            throw RefusedException.invalid(
                "The value of '%s' is a mask from a reply. Give the value itself.".formatted(key));
          }
          if (caller.user().has(Right.ADMIN) || !RunOptions.isForAdmins(key)) {
            allowed.put(key, value);
          } else if (strictness == Strictness.STRICT) {
            throw RefusedException.forbidden(
                "Only an admin of the server may set '%s'.".formatted(key));
          } else {
            warnings.add(
                "Only an admin of the server may set '%s', so it was left out.".formatted(key));
          }
        });
    return allowed;
  }

  public void control(Caller caller, long runId, RunControl control, RetryOptions options) {
    RunSummary run = access.run(caller, runId, Right.EXECUTE);
    auditor.record(
        caller,
        run.projectId(),
        "CONTROL",
        control + " run " + runId + versionOf(options),
        () -> tracker.control(runId, control, options, caller.name()));
  }

  public void control(
      Caller caller, long runId, String nestedId, JobControl control, RetryOptions options) {
    RunSummary run = access.run(caller, runId, Right.EXECUTE);
    auditor.record(
        caller,
        run.projectId(),
        "CONTROL",
        control + " job " + nestedId + " of run " + runId + versionOf(options),
        () -> tracker.control(runId, nestedId, control, options, caller.name()));
  }

  private static String versionOf(RetryOptions options) {
    return options.latest() ? ", on the latest version." : ".";
  }

  public List<Long> unfinished(Caller caller, String project, String flow) {
    return tracker.unfinishedRuns(access.project(caller, project, Right.EXECUTE), flow);
  }

  public ListedRun summary(Caller caller, long runId) {
    return withProjectNames(List.of(access.run(caller, runId, Right.READ))).get(0);
  }

  public RunDetails get(Caller caller, long runId) {
    RunSummary run = access.run(caller, runId, Right.READ);
    RunView view = tracker.run(runId);
    return new RunDetails(
        view,
        masksOf(view),
        catalog.find(run.projectId()).map(Project::version).orElse(run.version()));
  }

  private Masks masksOf(RunView view) {
    return Masks.of(view.summary().options().values(), view.flowSettings())
        .and(catalog.masks(view.summary().projectId()).values());
  }

  public NodeView changes(Caller caller, long runId, long since) {
    access.run(caller, runId, Right.READ);
    return tracker.changes(runId, since).flow();
  }

  /**
   * Lists the runs of one project, or of all the projects that the caller may read. Project ids in
   * the query are ignored.
   */
  public List<ListedRun> list(
      Caller caller, Optional<String> project, RunQuery query, int skip, int limit) {
    return withProjectNames(tracker.runs(restrictToReadable(caller, project, query), skip, limit));
  }

  public long count(Caller caller, Optional<String> project, RunQuery query) {
    return tracker.count(restrictToReadable(caller, project, query));
  }

  /** Lists the runs of those of the query's projects that the caller may read. */
  public List<ListedRun> listAmong(Caller caller, RunQuery query, int limit) {
    Set<Long> readable = readableProjects(caller);
    Set<Long> ids =
        query.projectIds() == null
            ? readable
            : query.projectIds().stream()
                .filter(id -> readable == null || readable.contains(id))
                .collect(Collectors.toSet());
    return withProjectNames(tracker.runs(query.withProjects(ids), 0, limit));
  }

  private RunQuery restrictToReadable(Caller caller, Optional<String> project, RunQuery query) {
    return query.withProjects(
        project.isPresent()
            ? Set.of(access.project(caller, project.get(), Right.READ).id())
            : readableProjects(caller));
  }

  /** Returns the ids of the projects whose runs the caller may read, or null for all. */
  public @Nullable Set<Long> readableProjects(Caller caller) {
    return caller.user().has(Right.READ)
        ? null
        : Stream.concat(catalog.list().stream(), catalog.listDeleted().stream())
            .filter(any -> AccessControl.canRead(caller, any))
            .map(Project::id)
            .collect(Collectors.toSet());
  }

  private List<ListedRun> withProjectNames(List<RunSummary> runs) {
    Map<Long, String> names = new HashMap<>();
    return runs.stream()
        .map(
            run ->
                new ListedRun(
                    run,
                    names.computeIfAbsent(
                        run.projectId(), id -> catalog.find(id).map(Project::name).orElse(""))))
        .toList();
  }

  public AttemptProperties properties(
      Caller caller, long runId, String nestedId, OptionalInt attempt) {
    access.run(caller, runId, Right.READ);
    return tracker.properties(runId, nestedId, attempt);
  }

  public List<PlanView> plans(Caller caller, long runId, String nestedId) {
    access.run(caller, runId, Right.READ);
    return tracker.plans(runId, nestedId);
  }

  /**
   * Stores a parcel. A parcel contains code, so this needs the right to upload. The zip is read
   * only after that right has been checked.
   */
  public String storeParcel(Caller caller, String project, Supplier<Path> zip) {
    access.project(caller, project, Right.WRITE);
    try {
      return tracker.storeParcel(zip.get());
    } catch (IOException e) {
      throw RefusedException.unavailable("Headway cannot store the parcel: " + e.getMessage(), e);
    }
  }

  /** Starts to buffer the changes to one run, or to all runs. */
  public RunEventQueue watch(Optional<Long> runId, Runnable onChange) {
    return new RunEventQueue(access, tracker, runId, unreadEvents, onChange);
  }
}

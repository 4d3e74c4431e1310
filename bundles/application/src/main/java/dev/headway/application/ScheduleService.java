package dev.headway.application;

import dev.headway.auth.access.Caller;
import dev.headway.core.RefusedException;
import dev.headway.core.project.TriggerDefinition;
import dev.headway.core.run.Status;
import dev.headway.core.user.Right;
import dev.headway.internal.history.RunHistory;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.Sla;
import dev.headway.internal.run.Strictness;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.store.AuditLog;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Schedules;
import dev.headway.internal.trigger.Tick;
import dev.headway.internal.trigger.Timetable;
import dev.headway.internal.trigger.Timing;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Schedules, and the events that their ticks wait for. */
public final class ScheduleService {
  private static final int MAX_PAYLOAD_LENGTH = 64 * 1024;

  /** A schedule, with its project's name and the masks for the secrets in its options. */
  public record ScheduleDetails(Schedules.View view, String project, Masks masks) {
    public Schedule schedule() {
      return view.schedule();
    }
  }

  /**
   * Creates a schedule for a project, given the schedule that it replaces, if any. Its id and
   * {@code since} are set when it is stored.
   */
  public interface ScheduleFactory {
    Schedule create(long projectId, Optional<Schedule> replaced);
  }

  /**
   * A tick with its outcome.
   *
   * @param isOverdue whether its interval still lacks the run that it should have had
   * @param runStatus the status of its run, or of that run's last flow-level retry
   */
  public record TickDetails(Tick tick, boolean isOverdue, Optional<Status> runStatus) {}

  private final AccessControl access;
  private final AuditRecorder auditor;
  private final ProjectCatalog catalog;
  private final JobSubmissionProtocol tracker;
  private final Schedules schedules;
  private final Timetable.Reader timetables;
  private final RunHistory history;

  ScheduleService(AccessControl access, BackendServices services) {
    this.access = access;
    this.auditor = services.auditor();
    this.catalog = services.catalog();
    this.tracker = services.tracker();
    this.schedules = services.schedules();
    this.timetables = services.timetables();
    this.history = services.history();
  }

  /** Returns the schedules that the caller may read, sorted by id. */
  public List<ScheduleDetails> list(Caller caller, Optional<String> project) {
    Map<Long, Project> readable =
        (project.isPresent()
                ? Stream.of(access.project(caller, project.get(), Right.READ))
                : catalog.list().stream())
            .filter(any -> AccessControl.canRead(caller, any))
            .collect(Collectors.toMap(Project::id, any -> any));
    return schedules.list().stream()
        .flatMap(
            view ->
                Stream.ofNullable(readable.get(view.schedule().projectId()))
                    .map(owner -> details(view, owner)))
        .toList();
  }

  public Optional<ScheduleDetails> find(Caller caller, String project, String flow, String name) {
    Project owner = access.project(caller, project, Right.READ);
    return findByName(owner, flow, name).map(view -> details(view, owner));
  }

  /** Returns a project's name, for Azkaban's routes, which identify a project by its id. */
  public String projectName(long id) {
    return catalog
        .find(id)
        .filter(project -> !project.isDeleted())
        .map(Project::name)
        .orElseThrow(() -> RefusedException.notFound("Project %d doesn't exist.".formatted(id)));
  }

  public ScheduleDetails get(Caller caller, long id, Right right) {
    Schedules.View view =
        schedules
            .find(id)
            .orElseThrow(() -> RefusedException.notFound("There is no schedule %d.".formatted(id)));
    return details(view, access.project(caller, projectName(view.schedule().projectId()), right));
  }

  /** Returns the id of the flow's schedule with that name. */
  public long idOf(Caller caller, String project, String flow, String name, Right right) {
    return findByName(access.project(caller, project, right), flow, name)
        .map(view -> view.schedule().id())
        .orElseThrow(
            () ->
                RefusedException.notFound(
                    "Flow %s has no schedule named '%s'.".formatted(flow, name)));
  }

  private Optional<Schedules.View> findByName(Project project, String flow, String name) {
    return schedules.ofFlow(project.id(), flow).stream()
        .filter(view -> view.schedule().name().equals(name))
        .findFirst();
  }

  private ScheduleDetails details(Schedules.View view, Project project) {
    return new ScheduleDetails(
        view,
        project.name(),
        Masks.of(view.schedule().options().values()).and(catalog.masks(project.id()).values()));
  }

  /**
   * Adds or replaces a schedule. If its options are unchanged they are checked leniently, whatever
   * {@code strictness} is.
   */
  public ScheduleDetails put(
      Caller caller,
      String projectName,
      String flow,
      String name,
      ScheduleFactory draft,
      Strictness strictness,
      List<String> warnings) {
    Project project = access.project(caller, projectName, Right.SCHEDULE);
    Optional<ScheduleDetails> existing =
        findByName(project, flow, name).map(view -> details(view, project));
    Optional<Schedule> replaced = existing.map(ScheduleDetails::schedule);
    Schedule given = draft.create(project.id(), replaced);
    Schedule asked = existing.map(old -> withSecretsOf(old, given)).orElse(given);
    Strictness applied =
        replaced.filter(old -> old.options().equals(asked.options())).isPresent()
            ? Strictness.LENIENT
            : strictness;
    RunOptions allowed =
        RunService.withoutAdminOnlyKeys(caller, asked.options(), applied, warnings);
    RunOptions options =
        catalog
            .definition(project)
            .runnableFlow(flow)
            .map(found -> tracker.checkParameters(found, allowed))
            .orElse(allowed);
    warnings.addAll(tracker.check(project, flow, options, applied));
    Schedules.View view =
        auditor.record(
            createdId -> entry(caller, asked, "Set"),
            () -> schedules.put(asked.withOptions(options)));
    return details(view, project);
  }

  /** Gives the masked values that were sent back the secrets of the schedule that is replaced. */
  private static Schedule withSecretsOf(ScheduleDetails old, Schedule given) {
    List<TriggerDefinition.Dependency> conditions =
        given.conditions().stream()
            .map(
                condition -> {
                  Map<String, String> before =
                      old.schedule().conditions().stream()
                          .map(TriggerDefinition.Dependency::parameters)
                          .filter(
                              parameters ->
                                  old.masks().apply(parameters).equals(condition.parameters()))
                          .findFirst()
                          .orElse(Map.of());
                  return new TriggerDefinition.Dependency(
                      condition.name(),
                      condition.type(),
                      MaskedValues.restore(
                          condition.parameters(), before, old.masks().apply(before)));
                })
            .toList();
    RunOptions options = old.schedule().options();
    return given
        .withConditions(conditions)
        .withOptions(
            given.options().equals(options)
                ? options
                : MaskedValues.restore(given.options(), options, old.masks()));
  }

  /** Refuses a cron expression that Azkaban would fire at other times. */
  public void checkAgainstQuartz(String cron) {
    timetables.checkAgainstQuartz(cron);
  }

  /** Refuses a cron expression that could not be stored. */
  public void check(Timing timing) {
    Optional.ofNullable(timing.cron()).ifPresent(timetables::check);
  }

  public ScheduleDetails setPaused(Caller caller, long id, boolean isPaused, Right right) {
    return change(
        caller,
        id,
        right,
        schedule -> schedule.withPause(isPaused ? "Paused by " + caller.name() + "." : null),
        isPaused ? "Paused" : "Resumed");
  }

  public void setSla(Caller caller, long id, Sla sla) {
    ScheduleDetails details = get(caller, id, Right.SCHEDULE);
    tracker.check(
        access.project(caller, details.project(), Right.SCHEDULE),
        details.schedule().flow(),
        RunOptions.DEFAULT.withSla(sla),
        Strictness.STRICT);
    change(
        caller,
        id,
        Right.SCHEDULE,
        schedule -> schedule.withOptions(schedule.options().withSla(sla)),
        "Set the SLA of");
  }

  private ScheduleDetails change(
      Caller caller, long id, Right right, UnaryOperator<Schedule> change, String verb) {
    ScheduleDetails before = get(caller, id, right);
    Schedules.View view =
        auditor.record(
            createdId -> entry(caller, before.schedule(), verb),
            () -> schedules.change(id, change));
    return new ScheduleDetails(view, before.project(), before.masks());
  }

  public void delete(Caller caller, long id) {
    Schedule schedule = get(caller, id, Right.SCHEDULE).schedule();
    if (schedule.name().equals(Schedule.DECLARED)
        && catalog
            .find(schedule.projectId())
            .flatMap(project -> catalog.definition(project).runnableFlow(schedule.flow()))
            .isPresent()) {
      throw RefusedException.conflict(
          "This schedule is in the flow's own file. Take it out there, or pause it.");
    }
    auditor.record(entry(caller, schedule, "Deleted"), () -> schedules.delete(id));
  }

  private AuditLog.Entry entry(Caller caller, Schedule schedule, String verb) {
    return auditor.entry(
        caller,
        schedule.projectId(),
        "SCHEDULE",
        "%s the schedule '%s' of flow %s.".formatted(verb, schedule.name(), schedule.flow()));
  }

  public List<TickDetails> ticks(Caller caller, long id, long before, int limit) {
    return describe(get(caller, id, Right.READ), schedules.ticks(id, before, limit));
  }

  public List<TickDetails> describe(ScheduleDetails details, List<Tick> ticks) {
    Set<Tick> late = Set.copyOf(schedules.lateAmong(details.schedule().id(), ticks));
    return ticks.stream()
        .map(
            tick ->
                new TickDetails(
                    tick,
                    late.contains(tick),
                    tick.runId() < 0 ? Optional.empty() : history.lastStatus(tick.runId())))
        .toList();
  }

  public Schedules.CatchUp catchUp(Caller caller, long id) {
    return schedules.catchUp(get(caller, id, Right.READ).schedule().id());
  }

  public Timetable timetableOf(Timing timing) {
    return timetables.read(timing);
  }

  /** Returns the tick times of a timing that come after the given time. */
  public LongStream upcomingTicks(Timing timing, long after) {
    Timetable timetable = timetableOf(timing);
    return LongStream.iterate(
        timetable.next(after).orElse(-1),
        time -> time >= 0,
        time -> timetable.next(time).orElse(-1));
  }

  public void post(Caller caller, String project, String event, String payload) {
    Project owner = access.project(caller, project, Right.EXECUTE);
    NameCheck.checkLength("An event's 'payload'", payload, MAX_PAYLOAD_LENGTH);
    schedules.post(owner.id(), NameCheck.check("An event's name", event), payload);
  }
}

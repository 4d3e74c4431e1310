package dev.headway.triggers.condition;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.Settings;
import dev.headway.core.Times;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.project.ProjectCatalog;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.TriggerDefinition;
import dev.headway.core.run.Occasion;
import dev.headway.core.run.Status;
import dev.headway.core.store.TriggerStore;
import dev.headway.core.trigger.Schedule;
import dev.headway.core.trigger.Timetable;
import dev.headway.core.trigger.TriggerCondition;
import java.io.IOException;
import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Says what a tick or a backfill still waits for. */
@Component(service = Conditions.class)
public final class Conditions {
  private static final String NEEDS_PREVIOUS = "headway.needs.previous";

  private final Map<BuiltIn, Check> builtIn;
  private final TriggerStore store;
  private final ProjectCatalog catalog;
  private final ConditionTypes types;
  private final Clock clock;

  private volatile Timetables timetables = (project, flow) -> Optional.empty();
  private volatile long lastEvent;

  /** Finds the ticks that give a flow its intervals. */
  public interface Timetables {
    Optional<Timetable> of(long projectId, String flow);
  }

  @Activate
  public Conditions(
      @Reference(target = Settings.WEB) Settings settings,
      @Reference TriggerStore store,
      @Reference ProjectCatalog catalog,
      @Reference ConditionTypes types) {
    this.store = store;
    this.catalog = catalog;
    this.types = types;
    this.clock = settings.clock();
    this.builtIn =
        Map.of(
            BuiltIn.FLOW,
                new FlowSucceeded(store, catalog, (project, flow) -> timetables.of(project, flow)),
            BuiltIn.FILE, new FileExists(),
            BuiltIn.EVENT, new EventPosted(store, BuiltIn.EVENT.required, () -> lastEvent),
            BuiltIn.KAFKA, new EventPosted(store, BuiltIn.KAFKA.required, () -> lastEvent));
  }

  /** The schedules need the conditions in order to start, so they arrive afterwards. */
  public void use(Timetables source) {
    timetables = source;
  }

  /** Called before the waiting ticks are asked about, oldest first. */
  public void beginLook() {
    lastEvent = store.lastEventId();
  }

  public ConditionTypes types() {
    return types;
  }

  private Optional<Check> find(String type) {
    return types
        .plugIn(type)
        .<Check>map(plugIn -> plugIn::missing)
        .or(() -> BuiltIn.of(type).map(builtIn::get));
  }

  /** Whether the flow runs for an interval only once it has succeeded for the one before. */
  public boolean needsPrevious(long projectId, String flow) {
    return catalog
        .find(projectId)
        .map(catalog::definition)
        .flatMap(definition -> definition.runnableFlow(flow).map(definition::settingsOf))
        .map(settings -> Boolean.parseBoolean(settings.getOrDefault(NEEDS_PREVIOUS, "").strip()))
        .orElse(false);
  }

  /** The first interval of all has none before it. */
  public Optional<String> missingPrevious(long projectId, String flow, Occasion occasion) {
    long end = occasion.intervalStart();
    boolean isMet =
        !needsPrevious(projectId, flow)
            || !store.hasTimedRunBy(projectId, flow, end)
            || store.runsOver(projectId, flow, end - 1, end).stream()
                .anyMatch(run -> run.status() == Status.SUCCEEDED);
    return isMet
        ? Optional.empty()
        : Optional.of("the flow to succeed for " + Times.format(end, ZoneId.of(occasion.zone())));
  }

  /** All that a tick still waits for. */
  public List<String> missing(Schedule schedule, Occasion occasion) {
    return Stream.concat(
            missingPrevious(schedule.projectId(), schedule.flow(), occasion).stream(),
            schedule.conditions().stream()
                .flatMap(dependency -> ask(dependency, schedule, occasion).stream()))
        .toList();
  }

  /** A condition that fails is one that is not met, and says so. */
  private Optional<String> ask(
      TriggerDefinition.Dependency dependency, Schedule schedule, Occasion occasion) {
    Optional<Check> condition = find(dependency.type());
    if (condition.isEmpty()) {
      return Optional.of("a bundle that offers the condition " + dependency.type());
    }
    try {
      ProjectDefinition project =
          catalog
              .find(schedule.projectId())
              .map(catalog::definition)
              .orElse(ProjectDefinition.EMPTY);
      Map<String, String> parameters =
          types.resolve(
              dependency,
              ParameterScope.of(project, schedule.flow(), schedule.options(), occasion, clock));
      return condition
          .get()
          .missing(
              new TriggerCondition.Question(
                  schedule.projectId(), schedule.flow(), occasion, parameters));
    } catch (IOException
        | InvalidJobException
        | RuntimeException
        | LinkageError
        | StackOverflowError e) {
      return Optional.of(
          "the condition %s, which fails: %s"
              .formatted(
                  dependency.name(),
                  requireNonNullElse(e.getMessage(), e.toString()).lines().findFirst().orElse("")));
    }
  }
}

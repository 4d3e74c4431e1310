package dev.headway.triggers.condition;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.Times;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.project.Location;
import dev.headway.core.project.ProjectCatalog;
import dev.headway.core.project.Property;
import dev.headway.core.project.PropertyResolver;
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
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/** The kinds of data that ticks can wait for: Headway's own, and those that bundles add. */
@Component(service = Conditions.class)
public final class Conditions {
  private static final String NEEDS_PREVIOUS = "headway.needs.previous";

  private final List<TriggerCondition> all = new CopyOnWriteArrayList<>();
  private final TriggerStore store;
  private final ProjectCatalog catalog;
  private final PropertyResolver resolver;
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
      @Reference PropertyResolver resolver) {
    this.store = store;
    this.catalog = catalog;
    this.resolver = resolver;
    this.clock = settings.clock();
    all.addAll(
        List.of(
            new FlowSucceeded(store, catalog, (project, flow) -> timetables.of(project, flow)),
            new FileExists(),
            new EventPosted(store, "event", "name", () -> lastEvent),
            new EventPosted(store, "kafka", "topic", () -> lastEvent)));
  }

  /** One of the same type as Headway's own replaces it. */
  @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
  public void addCondition(TriggerCondition condition) {
    all.add(0, condition);
  }

  public void removeCondition(TriggerCondition condition) {
    all.remove(condition);
  }

  /** The schedules need the conditions in order to start, so they arrive afterwards. */
  public void use(Timetables source) {
    timetables = source;
  }

  /** Called before the waiting ticks are asked about, oldest first. */
  public void beginLook() {
    lastEvent = store.lastEventId();
  }

  public void check(String flow, TriggerDefinition.Dependency dependency) {
    TriggerCondition condition =
        find(dependency.type())
            .orElseThrow(
                () ->
                    RefusedException.invalid(
                        "There is no condition of the 'type' '%s'. These are: %s."
                            .formatted(
                                dependency.type(),
                                all.stream()
                                    .map(TriggerCondition::type)
                                    .distinct()
                                    .sorted()
                                    .collect(Collectors.joining(", ")))));
    for (String parameter : condition.requiredParameters()) {
      if (dependency.parameters().getOrDefault(parameter, "").isBlank()) {
        throw RefusedException.invalid(
            "A condition of the type %s needs the parameter '%s'."
                .formatted(dependency.type(), parameter));
      }
    }
    condition.check(flow, dependency.parameters());
  }

  private Optional<TriggerCondition> find(String type) {
    return all.stream().filter(condition -> condition.type().equals(type)).findFirst();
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
    Optional<TriggerCondition> condition = find(dependency.type());
    if (condition.isEmpty()) {
      return Optional.of("a bundle that offers the condition " + dependency.type());
    }
    try {
      Map<String, Property> properties =
          Property.from(Location.of("the condition " + dependency.name()), dependency.parameters());
      properties.putAll(Property.from(Location.GENERATED, occasion.properties()));
      Map<String, String> parameters =
          new HashMap<>(resolver.resolveAll(properties, Set.of(), ZonedDateTime.now(clock)));
      parameters.keySet().retainAll(dependency.parameters().keySet());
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

package dev.headway.triggers.schedule;

import dev.headway.core.Settings;
import dev.headway.core.Times;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.notice.Notice;
import dev.headway.core.notice.Notifier;
import dev.headway.core.notice.RunReport;
import dev.headway.core.project.Location;
import dev.headway.core.project.Project;
import dev.headway.core.project.ProjectCatalog;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import dev.headway.core.project.PropertyResolver;
import dev.headway.core.project.Secret;
import dev.headway.core.run.Status;
import dev.headway.core.store.SecretStore;
import dev.headway.core.store.TriggerStore;
import dev.headway.core.trigger.Schedule;
import dev.headway.core.trigger.Schedules;
import dev.headway.core.trigger.Tick;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Raises the alarm for a tick whose flow has not succeeded by its time of day, whether or not a run
 * ever started.
 */
public record Deadlines(
    Settings settings,
    TriggerStore store,
    Schedules schedules,
    ProjectCatalog catalog,
    SecretStore secrets,
    PropertyResolver resolver) {
  /** Returns when the next deadline is. */
  public long settleDue() {
    Optional<Tick> next = store.nextDeadline();
    for (;
        next.isPresent() && next.get().deadline() <= settings.clock().millis();
        next = store.nextDeadline()) {
      Tick tick = next.get();
      store.settleDeadline(
          tick,
          schedules
              .find(tick.scheduleId())
              .map(view -> alerts(view.schedule(), tick))
              .orElse(List.of()));
    }
    return next.map(Tick::deadline).orElse(Long.MAX_VALUE);
  }

  static Optional<Tick> overdueTick(TriggerStore store, Schedule schedule, Instant now) {
    if (schedule.deadline() == null) {
      return Optional.empty();
    }
    ZonedDateTime today =
        now.atZone(ZoneId.of(schedule.timing().zone())).with(LocalTime.parse(schedule.deadline()));
    ZonedDateTime last = today.toInstant().isAfter(now) ? today.minusDays(1) : today;
    return store.ticks(schedule.id(), last.toInstant().toEpochMilli(), 1).stream()
        .filter(
            tick ->
                runsFor(store, schedule, tick).stream()
                    .noneMatch(run -> run.status() == Status.SUCCEEDED))
        .findFirst();
  }

  private static List<TriggerStore.TimedRun> runsFor(
      TriggerStore store, Schedule schedule, Tick tick) {
    return store
        .runsOver(schedule.projectId(), schedule.flow(), tick.time() - 1, tick.time())
        .stream()
        .filter(run -> run.occasion().intervalEnd() == tick.time())
        .toList();
  }

  private List<Notice> alerts(Schedule schedule, Tick tick) {
    List<TriggerStore.TimedRun> runs = runsFor(store, schedule, tick);
    Optional<Project> project = catalog.find(schedule.projectId());
    if (project.isEmpty() || runs.stream().anyMatch(run -> run.status() == Status.SUCCEEDED)) {
      return List.of();
    }
    Optional<TriggerStore.TimedRun> last =
        runs.stream().max(Comparator.comparingLong(TriggerStore.TimedRun::id));
    ZoneId zone = ZoneId.of(schedule.timing().zone());
    RunReport report =
        new RunReport(
            last.map(TriggerStore.TimedRun::id).orElse(-1L),
            project.get().name(),
            schedule.flow(),
            schedule.user(),
            last.map(TriggerStore.TimedRun::status).orElse(Status.READY),
            last.map(run -> "It is " + run.status() + ".")
                .orElse("No run has started. " + tick.reason()),
            -1,
            -1,
            List.of(),
            -1,
            tick.deadline() == tick.time()
                ? "Ticks were missed, the last at %s.".formatted(Times.format(tick.time(), zone))
                : "Deadline missed: the run for %s had not succeeded by %s."
                    .formatted(
                        Times.format(tick.time(), zone), Times.format(tick.deadline(), zone)));
    ProjectDefinition definition = catalog.definition(project.get());
    Map<String, String> flow =
        new HashMap<>(
            definition.runnableFlow(schedule.flow()).map(definition::settingsOf).orElse(Map.of()));
    List<String> recipients = schedule.options().sla().recipients(schedule.options().mail(), flow);
    flow.putAll(schedule.options().parameters());
    Stream<Map.Entry<String, String>> mail =
        recipients.isEmpty()
            ? Stream.empty()
            : Stream.of(Map.entry(Notifier.PREFIX + Notifier.MAIL, String.join(",", recipients)));
    return Stream.of(
            mail, settings.values().entrySet().stream(), resolved(flow, schedule.projectId()))
        .flatMap(Function.identity())
        .filter(channel -> Notifier.isChannel(channel.getKey()) && !channel.getValue().isBlank())
        .<Notice>map(
            channel ->
                new Notice.RunNews(
                    schedule.projectId(),
                    channel.getKey().substring(Notifier.PREFIX.length()),
                    channel.getValue().strip(),
                    report))
        .toList();
  }

  /**
   * A destination that needs a run's own properties cannot be had without a run, and is left out.
   */
  private Stream<Map.Entry<String, String>> resolved(Map<String, String> flow, long projectId) {
    Map<String, String> hidden = new HashMap<>();
    secrets.values(projectId).forEach((name, value) -> hidden.put(Secret.PREFIX + name, value));
    Map<String, Property> properties = Property.from(Location.of("the flow's settings"), flow);
    properties.putAll(Property.from(Location.of("a secret of the project"), hidden));
    return flow.keySet().stream()
        .filter(Notifier::isChannel)
        .flatMap(
            key -> {
              try {
                return resolver
                    .resolve(key, properties, hidden.keySet(), ZonedDateTime.now(settings.clock()))
                    .map(value -> Map.entry(key, value))
                    .stream();
              } catch (InvalidJobException e) {
                return Stream.empty();
              }
            });
  }
}

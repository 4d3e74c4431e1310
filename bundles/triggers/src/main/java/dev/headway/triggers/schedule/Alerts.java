package dev.headway.triggers.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.Masks;
import dev.headway.core.Settings;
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
import dev.headway.core.run.Sla;
import dev.headway.core.run.Status;
import dev.headway.core.store.SecretStore;
import dev.headway.core.store.TriggerStore;
import dev.headway.core.trigger.Schedule;
import dev.headway.core.trigger.Tick;
import dev.headway.triggers.interval.Verdict;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes the notices about a tick whose interval is not done. */
@Component(service = Alerts.class)
public final class Alerts {
  private static final Logger LOG = LoggerFactory.getLogger(Alerts.class);

  private final Settings settings;
  private final ProjectCatalog catalog;
  private final SecretStore secrets;
  private final PropertyResolver resolver;

  @Activate
  public Alerts(
      @Reference(target = Settings.WEB) Settings settings,
      @Reference ProjectCatalog catalog,
      @Reference SecretStore secrets,
      @Reference PropertyResolver resolver) {
    this.settings = settings;
    this.catalog = catalog;
    this.secrets = secrets;
    this.resolver = resolver;
  }

  /**
   * One for each channel.
   *
   * @param sla whose addresses get the mail; if it has none, those for the flow's failures do
   */
  List<Notice> about(Schedule schedule, Tick tick, Verdict verdict, String headline, Sla sla) {
    Optional<Project> project = catalog.find(schedule.projectId());
    if (project.isEmpty()) {
      return List.of();
    }
    Optional<TriggerStore.TimedRun> last =
        verdict.runs().stream().reduce((earlier, later) -> later);
    RunReport report =
        new RunReport(
            last.map(TriggerStore.TimedRun::id).orElse(-1L),
            project.get().name(),
            schedule.flow(),
            schedule.user(),
            last.map(TriggerStore.TimedRun::status).orElse(Status.READY),
            (last.map(
                            run ->
                                "It is "
                                    + run.status()
                                    + verdict.shortfall().map(text -> ", and " + text).orElse("")
                                    + ". ")
                        .orElse("No run has started. ")
                    + requireNonNullElse(tick.reason(), ""))
                .strip(),
            -1,
            -1,
            List.of(),
            -1,
            headline);
    ProjectDefinition definition = catalog.definition(project.get());
    Map<String, String> flow =
        new HashMap<>(
            definition.runnableFlow(schedule.flow()).map(definition::settingsOf).orElse(Map.of()));
    List<String> recipients = sla.recipients(schedule.options().mail(), flow);
    flow.putAll(schedule.options().parameters());
    flow.putAll(Entry.firing(schedule, tick).occasion().properties());
    flow.put("azkaban.flow.projectname", project.get().name());
    flow.put("azkaban.flow.flowid", schedule.flow());
    Stream<Map.Entry<String, String>> mail =
        recipients.isEmpty()
            ? Stream.empty()
            : Stream.of(Map.entry(Notifier.PREFIX + Notifier.MAIL, String.join(",", recipients)));
    return Stream.of(mail, settings.values().entrySet().stream(), resolved(flow, schedule))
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
  private Stream<Map.Entry<String, String>> resolved(Map<String, String> flow, Schedule schedule) {
    Map<String, String> hidden = new HashMap<>();
    secrets
        .values(schedule.projectId())
        .forEach((name, value) -> hidden.put(Secret.PREFIX + name, value));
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
                LOG.warn(
                    "An alert of schedule {} was not sent. {}",
                    schedule.id(),
                    Masks.of(flow).and(hidden.values()).apply(String.valueOf(e.getMessage())));
                return Stream.empty();
              }
            });
  }
}

package dev.headway.triggers.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.Settings;
import dev.headway.core.notice.RunReport;
import dev.headway.core.run.Status;
import dev.headway.internal.alert.FailureNotices;
import dev.headway.internal.notice.Notice;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.project.PropertyResolver;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.Sla;
import dev.headway.internal.store.SecretStore;
import dev.headway.internal.store.TriggerStore;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Tick;
import dev.headway.triggers.interval.IntervalState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates the alerts about a tick whose interval is not done, and about a schedule or backfill that
 * was paused automatically.
 */
@Component(service = ScheduleAlerts.class)
public final class ScheduleAlerts {
  private static final Logger LOG = LoggerFactory.getLogger(ScheduleAlerts.class);

  private final Settings settings;
  private final ProjectCatalog catalog;
  private final SecretStore secrets;
  private final PropertyResolver resolver;

  @Activate
  public ScheduleAlerts(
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
   * Returns one notice for each channel.
   *
   * @param sla the SLA whose addresses get the mail; if it has none, the flow's failure addresses
   *     do
   */
  List<Notice> about(
      Schedule schedule, Tick tick, IntervalState intervalState, String headline, Sla sla) {
    Optional<Project> project = catalog.find(schedule.projectId());
    if (project.isEmpty()) {
      return List.of();
    }
    Optional<TriggerStore.TimedRun> last =
        intervalState.runs().stream().reduce((earlier, later) -> later);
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
                                    + intervalState
                                        .describeMissingJobs()
                                        .map(text -> ", and " + text)
                                        .orElse("")
                                    + ". ")
                        .orElse("No run has started. ")
                    + requireNonNullElse(tick.reason(), ""))
                .strip(),
            -1,
            -1,
            List.of(),
            -1,
            headline);
    return notices(
        project.get(),
        schedule.options(),
        ScheduleEntry.firing(schedule, tick).occasion().properties(),
        sla,
        report);
  }

  /** Returns the notices about a pause, for the recipients of the flow's failure notices. */
  List<Notice> aboutPause(OwnerRights.Subject subject, String headline, String reason) {
    return catalog
        .find(subject.projectId())
        .map(
            project ->
                notices(
                    project,
                    subject.options(),
                    Map.of(),
                    Sla.NONE,
                    new RunReport(
                        -1,
                        project.name(),
                        subject.flow(),
                        subject.user(),
                        Status.READY,
                        reason,
                        -1,
                        -1,
                        List.of(),
                        -1,
                        headline)))
        .orElse(List.of());
  }

  private List<Notice> notices(
      Project project,
      RunOptions options,
      Map<String, String> ofOccasion,
      Sla sla,
      RunReport report) {
    FailureNotices notices = new FailureNotices(settings, catalog, secrets, resolver);
    return Stream.concat(
            notices
                .ofFlow(
                    project,
                    options,
                    ofOccasion,
                    sla,
                    report,
                    why -> LOG.warn("An alert of project {} was not sent. {}", project.name(), why))
                .stream(),
            notices.ofSite(project.id(), report).stream())
        .<Notice>map(notice -> notice)
        .toList();
  }
}

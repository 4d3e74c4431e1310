package dev.headway.jobtracker.fake;

import dev.headway.core.Settings;
import dev.headway.core.project.Project;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.time.Timeline;
import dev.headway.jobtracker.catalog.Amendments;
import dev.headway.jobtracker.catalog.RunGraphs;
import dev.headway.jobtracker.catalog.Versions;
import dev.headway.jobtracker.graph.RunGraph;
import dev.headway.jobtracker.properties.JobProperties;
import dev.headway.jobtracker.properties.SiteDefaults;
import dev.headway.jobtracker.state.Faults;
import dev.headway.jobtracker.state.Tracker;
import dev.headway.jobtracker.view.RunViews;
import dev.headway.project.condition.Conditions;
import dev.headway.project.substitution.Substitutions;
import dev.headway.scheduler.FairScheduler;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.Map;

/** What outlives a tracker: the stores, the settings and the clock. */
public final class Site {
  public final SettableClock clock =
      new SettableClock(ZonedDateTime.parse("2024-03-05T07:08:09.012+08:00[Asia/Shanghai]"));
  public final MemoryRunStore store = new MemoryRunStore();
  public final MemoryProjectStore projects = new MemoryProjectStore();
  public final Versions versions = new Versions(projects, new Conditions());
  public final MemorySecretStore secrets = new MemorySecretStore();
  public final Amendments amendments = new Amendments(projects, secrets);
  public final RunGraphs graphs = new RunGraphs(versions, store);
  public final JobProperties properties;
  private final Tracker.Parts parts;

  public Site(Map<String, String> values, SiteDefaults defaults) {
    Settings settings = new Settings(Path.of("unused"), Path.of("unused"), false, clock, values);
    properties = new JobProperties(settings, () -> defaults, new Substitutions(), amendments);
    parts = new Tracker.Parts(store, graphs, new FairScheduler(), properties, amendments, settings);
  }

  public Site(Map<String, String> values) {
    this(values, new SiteDefaults(Map.of(), Map.of(), Map.of()));
  }

  /** A tracker that knows only what the store holds. */
  public Tracker startTracker() {
    return new Tracker(parts, Timeline.of(clock), new Faults());
  }

  public RunViews views(Tracker tracker) {
    return new RunViews(store, graphs, tracker::waits, clock);
  }

  /** Makes the definition the next version of the project {@code sales}. */
  public RunGraph upload(ProjectDefinition definition, String flow) {
    Project project =
        projects.find("sales").or(() -> projects.create("sales", "Sales", "ann", 0)).orElseThrow();
    return versions.graph(
        projects
            .addVersion(project.id(), Path.of("sales.zip"), definition, "ann", 1234)
            .orElseThrow(),
        flow);
  }
}

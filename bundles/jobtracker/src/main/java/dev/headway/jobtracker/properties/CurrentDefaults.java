package dev.headway.jobtracker.properties;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.worker.JobTypeSource;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The site's defaults as they were last read. They are read again on the callers' threads, so that
 * the JobTracker's own never waits for a file.
 */
public final class CurrentDefaults implements Supplier<SiteDefaults> {
  private static final Logger LOG = LoggerFactory.getLogger(CurrentDefaults.class);

  private final Settings settings;
  private final ProjectReader reader;
  private final Map<String, List<JobTypeSource>> sourcesByWorker = new ConcurrentHashMap<>();
  private volatile SiteDefaults current;
  private volatile List<JobTypeSource> lastSeen = List.of();

  public CurrentDefaults(Settings settings, ProjectReader reader) throws IOException {
    this.settings = settings;
    this.reader = reader;
    this.current = SiteDefaults.read(settings, reader);
  }

  @Override
  public SiteDefaults get() {
    return current;
  }

  public synchronized void refresh() {
    try {
      current = SiteDefaults.read(settings, reader);
    } catch (IOException | RefusedException e) {
      LOG.warn(
          "The site's defaults could not be read again, so the earlier ones stand. {}",
          e.getMessage());
    }
  }

  /** A job that has waited for an alias must get the defaults that came with it. */
  public void refreshIfChanged(String worker, List<JobTypeSource> sources) {
    // A worker's first heartbeat counts too, unless another has already brought the same.
    List<JobTypeSource> before = sourcesByWorker.put(worker, sources);
    if (!sources.equals(before) && (before != null || !sources.equals(lastSeen))) {
      lastSeen = sources;
      refresh();
    }
  }
}

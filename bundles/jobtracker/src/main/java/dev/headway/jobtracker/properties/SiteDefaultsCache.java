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
 * Caches the site's default properties. They are reloaded on callers' threads, so that the
 * JobTracker's thread never waits for a file.
 */
public final class SiteDefaultsCache implements Supplier<SiteDefaults> {
  private static final Logger LOG = LoggerFactory.getLogger(SiteDefaultsCache.class);

  private final Settings settings;
  private final ProjectReader reader;
  private final Map<String, List<JobTypeSource>> sourcesByWorker = new ConcurrentHashMap<>();
  private volatile SiteDefaults current;
  private volatile List<JobTypeSource> lastSeen = List.of();

  public SiteDefaultsCache(Settings settings, ProjectReader reader) throws IOException {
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
          "The site's defaults could not be reloaded, so the previous values stay in use. {}",
          e.getMessage());
    }
  }

  /**
   * Reloads the defaults when a worker's job types change. A job that was waiting for a job type
   * alias must get the defaults that were installed with the alias.
   */
  public void refreshIfChanged(String worker, List<JobTypeSource> sources) {
    // A worker's first heartbeat also causes a reload, unless another worker last reported the same
    // sources.
    List<JobTypeSource> before = sourcesByWorker.put(worker, sources);
    if (!sources.equals(before) && (before != null || !sources.equals(lastSeen))) {
      lastSeen = sources;
      refresh();
    }
  }
}

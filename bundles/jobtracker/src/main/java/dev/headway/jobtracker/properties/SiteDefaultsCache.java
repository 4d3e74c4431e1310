package dev.headway.jobtracker.properties;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.worker.JobTypeSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  /** The coarsest clock that file systems have. */
  private static final Duration TIME_RESOLUTION = Duration.ofSeconds(2);

  private final Settings settings;
  private final ProjectReader reader;
  private final Map<String, List<JobTypeSource>> sourcesByWorker = new ConcurrentHashMap<>();
  private volatile SiteDefaults current;
  private volatile Optional<Map<Path, Instant>> timesRead = Optional.empty();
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

  /** Reads the files again if one has changed. Otherwise this takes no lock. */
  public void refresh() {
    Optional<Map<Path, Instant>> times = changeTimes();
    if (times.isEmpty() || !times.equals(timesRead)) {
      reload(times);
    }
  }

  /**
   * Returns when each file last changed. Returns empty if that is not known, or if a file has
   * changed so lately that a further change could have the same time.
   */
  private Optional<Map<Path, Instant>> changeTimes() {
    Map<Path, Instant> times = new HashMap<>();
    for (Path file : SiteDefaults.files(settings)) {
      try {
        if (file.toFile().exists()) {
          // Unlike the modification time, a copy cannot preserve this one.
          times.put(file, ((FileTime) Files.getAttribute(file, "unix:ctime")).toInstant());
        }
      } catch (IOException | UnsupportedOperationException e) {
        return Optional.empty();
      }
    }
    Instant settled = Instant.now().minus(TIME_RESOLUTION);
    return Optional.of(times).filter(any -> times.values().stream().allMatch(settled::isAfter));
  }

  private synchronized void reload(Optional<Map<Path, Instant>> times) {
    try {
      current = SiteDefaults.read(settings, reader);
      timesRead = times;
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

package dev.headway.tasktracker.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.headway.core.Settings;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.io.Folders;
import dev.headway.internal.settings.WorkerSettings;
import dev.headway.tasktracker.account.JobAccounts;
import dev.headway.tasktracker.os.OsAccount;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Manages the folders in which job types keep files from one run to the next. A project's caches
 * are deleted together, and only while the project has no unfinished run here.
 *
 * <p>Local runs keep their caches in the home, because their own folders are temporary. Several may
 * run at once, so each holds a shared file lock on the caches that it uses.
 */
public final class JobCaches implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(JobCaches.class);

  private static final Duration MAX_IDLE = Duration.ofDays(30);
  private static final Duration SWEEP_INTERVAL = Duration.ofMinutes(10);
  private static final String LAST_USE = "last-use";
  private static final String LOCK = "lock";
  private static final String DELETED = "deleted-";

  private final Settings settings;
  private final Path root;
  private final long maxBytes;
  private final JobAccounts accounts;
  private final Supplier<Collection<RunKey>> unfinishedRuns;
  private final Executor background;
  private final Map<ProjectFolder, FileChannel> locks = new HashMap<>();
  private final AtomicBoolean isSweeping = new AtomicBoolean();
  private long nextSweep = System.nanoTime();

  private record Usage(ProjectFolder project, long lastUse, long bytes) {}

  public JobCaches(
      Settings settings,
      Path worker,
      JobAccounts accounts,
      Supplier<Collection<RunKey>> unfinishedRuns,
      Executor background) {
    this.settings = settings;
    this.root = settings.durable() ? worker : settings.home().resolve("local-runs");
    this.maxBytes = WorkerSettings.JOB_CACHES_SIZE.from(settings);
    this.accounts = accounts;
    this.unfinishedRuns = unfinishedRuns;
    this.background = background;
  }

  /**
   * Returns the cache of a job type, and creates it if necessary. A job that is not confined would
   * run whatever a confined job had put in its cache, and likewise for two accounts, so each of
   * them has another folder.
   */
  public synchronized Path open(
      String projectKey, boolean isConfined, Optional<OsAccount> account, String type)
      throws IOException {
    ProjectFolder project = ProjectFolder.of(root, projectKey);
    if (settings.durable()) {
      project.create();
    } else if (!locks.containsKey(project)) {
      Files.createDirectories(
          project.caches(),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      FileChannel lock = openLock(project);
      locks.put(project, lock);
      lock.lock(0, Long.MAX_VALUE, true);
    }
    Files.setLastModifiedTime(
        Files.write(project.caches().resolve(LAST_USE), new byte[0]),
        FileTime.from(settings.clock().instant()));
    Path owner = isConfined ? project.confinedCaches() : project.caches().resolve("unconfined");
    if (account.isPresent()) {
      owner = owner.resolveSibling(owner.getFileName() + "@" + account.get().name());
      accounts.grantAccess(account.get(), Files.createDirectories(owner));
    }
    Path cache = Files.createDirectories(owner).resolve(type.replaceAll("[^\\w-]", "_"));
    if (!Files.isDirectory(cache, NOFOLLOW_LINKS)) {
      // A job may have left a link or a file under this name.
      Files.deleteIfExists(cache);
      Files.createDirectory(cache);
    }
    if (!settings.durable()) {
      sweepIfDue(false);
    }
    return cache;
  }

  private static FileChannel openLock(ProjectFolder project) throws IOException {
    return FileChannel.open(project.caches().resolve(LOCK), CREATE, READ, WRITE);
  }

  /** Starts a sweep in the background. A worker that is short of disk space keeps no idle cache. */
  public synchronized void sweepIfDue(boolean isShortOfDisk) {
    boolean isDue = isShortOfDisk || System.nanoTime() - nextSweep >= 0;
    // A local run that uses no cache leaves the home alone.
    if (isDue && (settings.durable() || !locks.isEmpty()) && !isSweeping.getAndSet(true)) {
      nextSweep = System.nanoTime() + SWEEP_INTERVAL.toNanos();
      background.execute(
          () -> {
            try {
              sweep(isShortOfDisk);
            } finally {
              isSweeping.set(false);
            }
          });
    }
  }

  /** Deletes the caches that are too old, and then the least recently used while over the limit. */
  void sweep(boolean deletesAll) {
    List<Usage> usages =
        ProjectFolder.all(root).stream()
            .filter(project -> lastUse(project) > 0)
            .map(project -> new Usage(project, lastUse(project), deletesAll ? 0 : sizeOf(project)))
            .sorted(Comparator.comparingLong(Usage::lastUse))
            .toList();
    long total = usages.stream().mapToLong(Usage::bytes).sum();
    long oldest = settings.clock().millis() - MAX_IDLE.toMillis();
    for (Usage usage : usages) {
      try {
        if ((deletesAll || total > maxBytes || usage.lastUse() < oldest) && moveAside(usage)) {
          total -= usage.bytes();
        }
        for (Path entry : Folders.entries(usage.project().caches()).toList()) {
          if (isDeleted(entry)) {
            accounts.erase(entry);
          }
        }
      } catch (IOException e) {
        LOG.warn("{} could not be emptied: {}", usage.project().caches(), e.toString());
      }
    }
  }

  private static long lastUse(ProjectFolder project) {
    return project.caches().resolve(LAST_USE).toFile().lastModified();
  }

  private static boolean isDeleted(Path entry) {
    return String.valueOf(entry.getFileName()).startsWith(DELETED);
  }

  /**
   * Renames a project's caches unless they may be in use, so that no job sees a half-deleted one.
   * The folders above them stay, because an idle supervisor has one of them mounted.
   */
  private synchronized boolean moveAside(Usage usage) throws IOException {
    ProjectFolder project = usage.project();
    if (locks.containsKey(project)
        || unfinishedRuns.get().stream()
            .anyMatch(
                run -> Files.exists(project.runs().resolve(run.toString()), NOFOLLOW_LINKS))) {
      return false;
    }
    try (FileChannel file = openLock(project);
        FileLock lock = file.tryLock()) {
      if (lock == null || lastUse(project) != usage.lastUse()) {
        return false;
      }
      for (Path cache :
          Folders.entries(project.caches())
              .filter(owner -> !isDeleted(owner))
              .flatMap(Folders::entries)
              .toList()) {
        Files.move(
            cache,
            project.caches().resolve(DELETED + UUID.randomUUID()),
            StandardCopyOption.ATOMIC_MOVE);
      }
      return true;
    } catch (OverlappingFileLockException heldInThisProcess) {
      return false;
    }
  }

  private static long sizeOf(ProjectFolder project) {
    AtomicLong bytes = new AtomicLong();
    try {
      Files.walkFileTree(
          project.caches(),
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              bytes.addAndGet(attributes.size());
              return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException goneOrUnreadable) {
              return FileVisitResult.CONTINUE;
            }
          });
    } catch (IOException e) {
      LOG.debug("{} could be measured only in part.", project.caches(), e);
    }
    return bytes.get();
  }

  @Override
  public synchronized void close() throws IOException {
    for (FileChannel lock : locks.values()) {
      lock.close();
    }
    locks.clear();
  }
}

package dev.headway.tasktracker.files;

import static java.util.Objects.requireNonNull;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.LocalRunWorker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Manages the runs' directories. Each is a copy of the project that the run's jobs share. A
 * directory is created atomically, so it is never incomplete.
 */
public final class RunDirectories {
  private static final Logger LOG = LoggerFactory.getLogger(RunDirectories.class);

  /**
   * The maximum number of directories kept after their runs have ended. Even small ones use inodes,
   * and make heartbeats larger.
   */
  private static final int MAX_KEPT = 10_000;

  private final RunDirectoryIndex index;
  private final Optional<RunDirectorySync> sync;
  private final ProjectUnpacker unpacker;
  private final SpareCopies spares;
  private final IOConsumer<Path> eraser;
  private final Executor background;
  private final long maxKeptBytes;
  private volatile LocalRunWorker.DirectoryListener listener = (run, directory) -> {};

  /**
   * The sizes of the directories that are kept after their runs have ended, once they have been
   * measured.
   */
  private final Map<RunKey, Long> sizes = new HashMap<>();

  private final Map<RunKey, CompletableFuture<Path>> directories = new HashMap<>();

  /**
   * For each run that has moved to another project version, the archive that its last launch asked
   * for.
   */
  private final Map<RunKey, String> archives = new HashMap<>();

  /** When to delete the directories of runs that have ended. */
  private final Map<RunKey, Expiry> expiries = new HashMap<>();

  /**
   * When to delete a directory, in milliseconds on a monotonic clock, and whether its run
   * succeeded.
   */
  private record Expiry(long time, boolean hasSucceeded) {}

  /**
   * Takes over the existing directories. {@code sync} is empty if the directories need not outlive
   * this process.
   */
  public RunDirectories(
      RunDirectoryIndex index,
      Optional<RunDirectorySync> sync,
      ProjectUnpacker unpacker,
      SpareCopies spares,
      IOConsumer<Path> eraser,
      Executor background,
      long maxKeptBytes)
      throws IOException {
    this.maxKeptBytes = maxKeptBytes;
    this.index = index;
    this.sync = sync;
    this.unpacker = unpacker;
    this.spares = spares;
    this.eraser = eraser;
    this.background = background;
    index.findOrphans().forEach(path -> background.execute(() -> delete(path)));
    // An existing directory counts as not ready until the run's next launch, which says what
    // project it belongs to.
    CompletableFuture<Path> unplaced = CompletableFuture.failedFuture(new IOException());
    index.runs().forEach(run -> directories.put(run, unplaced));
  }

  public void setListener(LocalRunWorker.DirectoryListener added) {
    listener = added;
  }

  /** Returns the run's directory, which is created or updated in the background if necessary. */
  public synchronized CompletableFuture<Path> localise(
      RunKey run, String project, String archiveHash, Action.RunFiles runFiles) {
    expiries.remove(run);
    CompletableFuture<Path> known = directories.get(run);
    boolean isCurrent =
        runFiles.firstArchiveHash() == null || archiveHash.equals(archives.put(run, archiveHash));
    if (known != null
        && isCurrent
        && (!known.isDone()
            || (!known.isCompletedExceptionally()
                && Files.isDirectory(known.join(), LinkOption.NOFOLLOW_LINKS)))) {
      return known;
    }
    if (known == null && runFiles.predecessor() >= 0) {
      takeOver(run, project, runFiles.predecessor());
    }
    CompletableFuture<Path> directory =
        (known == null ? CompletableFuture.completedFuture(index.folder()) : known)
            .handleAsync(
                (path, failure) -> prepare(run, project, archiveHash, runFiles), background);
    directories.put(run, directory);
    return directory;
  }

  private void takeOver(RunKey run, String project, long predecessor) {
    for (RunKey other : List.copyOf(directories.keySet())) {
      try {
        if (other.id() == predecessor && index.hasDirectory(other)) {
          Files.move(
              index.assign(other, project),
              index.assign(run, project),
              StandardCopyOption.ATOMIC_MOVE);
          forget(other);
        }
      } catch (IOException e) {
        LOG.warn(
            "Run {} could not take over the directory of run {}: {}",
            run.id(),
            predecessor,
            e.toString());
      }
    }
  }

  private Path prepare(RunKey run, String project, String archiveHash, Action.RunFiles runFiles) {
    String first = runFiles.firstArchiveHash();
    try {
      Path directory = index.assign(run, project);
      if (index.hasDirectory(run)) {
        if (first != null) {
          update(run, first, archiveHash);
        }
        return directory;
      }
      if (runFiles.mustExist()) {
        throw new CompletionException(
            new InvalidJobException(
                index
                        .read(run, RunDirectoryIndex.MarkerFile.MISSING)
                        .orElse(
                            "The run's directory has been deleted, with the files that its earlier jobs made.")
                    + " A retry can run those jobs again, or go on without their files."));
      }
      recordChange(run);
      Files.deleteIfExists(index.fileOf(run, RunDirectoryIndex.MarkerFile.MISSING));
      if (first != null) {
        index.write(run, RunDirectoryIndex.MarkerFile.ARCHIVE, archiveHash);
      }
      Path copy = index.scratch(run);
      try {
        spares.moveOrUnpack(project, archiveHash, copy);
        Files.deleteIfExists(directory);
        Files.move(copy, directory, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        delete(copy);
      }
      try {
        listener.created(run, directory);
      } catch (IOException e) {
        // The next attempt must not take the directory for complete.
        delete(directory);
        throw e;
      }
      spares.replenish(project, archiveHash);
      return directory;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Records that a job's attempt has ended, and may have changed the directory. Call it before the
   * end is reported.
   *
   * @param mayBeUnsynced whether the attempt succeeded under an earlier worker process, and its
   *     files were not synced to disk
   */
  public void recordJobEnd(RunKey run, String job, boolean mayBeUnsynced) throws IOException {
    if (mayBeUnsynced && sync.isPresent()) {
      sync.get().discardIfRebooted(run);
    }
    recordChange(run);
    if (!index.hasDirectory(run)
        && index.read(run, RunDirectoryIndex.MarkerFile.MISSING).isEmpty()) {
      index.write(
          run,
          RunDirectoryIndex.MarkerFile.MISSING,
          "The run's directory was deleted while job '%s' ran, with the files that the run's jobs had made."
              .formatted(job));
    }
  }

  private void recordChange(RunKey run) throws IOException {
    if (sync.isPresent()) {
      sync.get().markChanged(run);
    }
  }

  private void update(RunKey run, String first, String wanted) throws IOException {
    String present = index.read(run, RunDirectoryIndex.MarkerFile.ARCHIVE).orElse(first);
    if (!present.equals(wanted)) {
      recordChange(run);
      withCopy(
          run,
          present,
          older ->
              withCopy(
                  run,
                  wanted,
                  newer -> {
                    new VersionUpdate(index, run, eraser).apply(index.directory(run), older, newer);
                    return newer;
                  }));
      index.write(run, RunDirectoryIndex.MarkerFile.ARCHIVE, wanted);
    }
  }

  /**
   * Unpacks a temporary copy of an archive, and passes it to the function. The copy is then
   * deleted, unless the function has moved it.
   */
  private Path withCopy(RunKey run, String archiveHash, IOFunction<Path, Path> use)
      throws IOException {
    Path copy = index.scratch(run);
    try {
      unpacker.unpack(archiveHash, copy);
      return use.apply(copy);
    } finally {
      delete(copy);
    }
  }

  /** Returns the runs that have a directory here and are not yet known to have ended. */
  public synchronized List<RunKey> held() {
    return directories.keySet().stream().filter(run -> !expiries.containsKey(run)).toList();
  }

  /**
   * Returns the ids of the runs whose directory exists. It checks the disk, because a job or an
   * operator may have deleted one.
   */
  public Set<Long> present() {
    return index.runs().stream()
        .filter(index::hasDirectory)
        .map(RunKey::id)
        .collect(Collectors.toSet());
  }

  public synchronized void expireAt(RunKey run, long time, boolean hasSucceeded) {
    expiries.putIfAbsent(run, new Expiry(time, hasSucceeded));
  }

  /** Deletes the expired directories in the background. */
  public synchronized void deleteExpired(long now) {
    sync.ifPresent(RunDirectorySync::syncIfDue);
    List<Path> toDelete = new ArrayList<>();
    expireExcess(now);
    for (RunKey run : List.copyOf(expiries.keySet())) {
      CompletableFuture<Path> directory = directories.get(run);
      if (requireNonNull(expiries.get(run)).time() <= now
          && (directory == null || directory.isDone())) {
        index.moveAside(run).ifPresent(toDelete::add);
        forget(run);
      }
    }
    if (!toDelete.isEmpty()) {
      background.execute(() -> toDelete.forEach(this::delete));
    }
  }

  private void forget(RunKey run) {
    expiries.remove(run);
    directories.remove(run);
    archives.remove(run);
    index.remove(run);
  }

  /**
   * Expires directories early while the limits on size or count are exceeded. Those of successful
   * runs go first, because they are the least likely to be needed, and then the oldest.
   */
  private void expireExcess(long now) {
    sizes.keySet().retainAll(expiries.keySet());
    long excess = sizes.values().stream().mapToLong(Long::longValue).sum() - maxKeptBytes;
    int count = expiries.size();
    for (Map.Entry<RunKey, Expiry> kept :
        expiries.entrySet().stream()
            .sorted(
                Map.Entry.comparingByValue(
                    Comparator.comparing((Expiry expiry) -> expiry.time() > now)
                        .thenComparing(expiry -> !expiry.hasSucceeded())
                        .thenComparingLong(Expiry::time)))
            .toList()) {
      RunKey run = kept.getKey();
      if (count-- > MAX_KEPT || excess > 0) {
        excess -= sizes.getOrDefault(run, 0L);
        kept.setValue(new Expiry(now, kept.getValue().hasSucceeded()));
      } else if (kept.getValue().time() > now
          && maxKeptBytes < Long.MAX_VALUE
          && sizes.putIfAbsent(run, 0L) == null) {
        background.execute(() -> measure(run));
      }
    }
  }

  private void measure(RunKey run) {
    try {
      long bytes = PathUtils.sizeOfDirectory(index.directory(run));
      synchronized (this) {
        sizes.replace(run, bytes);
      }
    } catch (IOException | UncheckedIOException e) {
      // The directory is gone, or a job has made part of it unreadable. It is still deleted when it
      // expires.
    }
  }

  private void delete(Path path) {
    try {
      if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
        eraser.accept(path);
      }
    } catch (IOException e) {
      LOG.warn(
          "{} could not be deleted, and will be tried again at the next start: {}",
          path,
          e.toString());
    }
  }
}

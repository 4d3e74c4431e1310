package dev.headway.tasktracker.files;

import dev.headway.core.project.Dependency;
import dev.headway.core.project.ProjectReader;
import dev.headway.core.worker.RunKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.IOConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Each run's own copy of its project, shared by its jobs. A copy appears whole or not at all. */
public final class RunDirectories {
  private static final Logger LOG = LoggerFactory.getLogger(RunDirectories.class);

  private final Path folder;
  private final ProjectCache cache;
  private final ProjectReader reader;
  private final IOConsumer<Path> eraser;
  private final Executor background;
  private final long mostKeptBytes;

  /**
   * The sizes of the directories that are being kept after their runs' ends, once they have been
   * measured.
   */
  private final Map<RunKey, Long> sizes = new HashMap<>();

  private final Map<RunKey, CompletableFuture<Path>> directories = new HashMap<>();

  /** When to delete the directories of runs that have ended, in epoch milliseconds. */
  private final Map<RunKey, Long> expiries = new HashMap<>();

  public RunDirectories(
      Path folder,
      ProjectCache cache,
      ProjectReader reader,
      IOConsumer<Path> eraser,
      Executor background,
      long mostKeptBytes)
      throws IOException {
    this.mostKeptBytes = mostKeptBytes;
    this.folder = Files.createDirectories(folder);
    this.cache = cache;
    this.reader = reader;
    this.eraser = eraser;
    this.background = background;
    try (Stream<Path> existing = Files.list(folder)) {
      for (Path path : existing.toList()) {
        RunKey.parse(String.valueOf(path.getFileName()))
            .ifPresentOrElse(
                run -> directories.put(run, CompletableFuture.completedFuture(path)),
                () -> background.execute(() -> delete(path)));
      }
    }
  }

  /** The run's directory, made in the background if this is its first job here. */
  public synchronized CompletableFuture<Path> localise(RunKey run, String archiveHash) {
    expiries.remove(run);
    return directories.compute(
        run,
        (key, known) ->
            known != null && !known.isCompletedExceptionally()
                ? known
                : CompletableFuture.supplyAsync(() -> unpack(run, archiveHash), background));
  }

  private Path unpack(RunKey run, String archiveHash) {
    Path unfinished = scratch(run);
    try {
      Files.createDirectory(
          unfinished,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      cache.with(archiveHash, archive -> reader.unpack(archive, unfinished));
      for (Dependency jar : reader.dependencies(unfinished)) {
        Path target = unfinished.resolve(jar.path());
        Files.createDirectories(target.getParent());
        cache.with(
            jar.sha1(), file -> Files.copy(file, target, StandardCopyOption.REPLACE_EXISTING));
      }
      return Files.move(unfinished, folder.resolve(run.toString()), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      delete(unfinished);
      throw new UncheckedIOException(e);
    }
  }

  /** The runs that are not yet known to have ended. */
  public synchronized List<RunKey> held() {
    return directories.keySet().stream().filter(run -> !expiries.containsKey(run)).toList();
  }

  public synchronized void expireAt(RunKey run, long time) {
    expiries.putIfAbsent(run, time);
  }

  /** Deletes, in the background, the directories whose time has come. */
  public synchronized void deleteExpired(long now) {
    List<Path> doomed = new ArrayList<>();
    expireExcess(now);
    for (RunKey run : List.copyOf(expiries.keySet())) {
      CompletableFuture<Path> directory = directories.get(run);
      if (expiries.getOrDefault(run, now) <= now && (directory == null || directory.isDone())) {
        expiries.remove(run);
        directories.remove(run);
        // Moved aside first, so that what a crash leaves is not taken for a whole copy.
        Path aside = scratch(run);
        if (folder.resolve(run.toString()).toFile().renameTo(aside.toFile())) {
          doomed.add(aside);
        }
      }
    }
    if (!doomed.isEmpty()) {
      background.execute(() -> doomed.forEach(this::delete));
    }
  }

  /** Those whose time comes first go first. */
  private void expireExcess(long now) {
    sizes.keySet().retainAll(expiries.keySet());
    long excess = sizes.values().stream().mapToLong(Long::longValue).sum() - mostKeptBytes;
    for (Map.Entry<RunKey, Long> kept :
        expiries.entrySet().stream().sorted(Map.Entry.comparingByValue()).toList()) {
      RunKey run = kept.getKey();
      if (excess > 0) {
        excess -= sizes.getOrDefault(run, 0L);
        kept.setValue(now);
      } else if (kept.getValue() > now
          && mostKeptBytes < Long.MAX_VALUE
          && sizes.putIfAbsent(run, 0L) == null) {
        background.execute(() -> measure(run));
      }
    }
  }

  private void measure(RunKey run) {
    try {
      long bytes = PathUtils.sizeOfDirectory(folder.resolve(run.toString()));
      synchronized (this) {
        sizes.replace(run, bytes);
      }
    } catch (IOException | UncheckedIOException e) {
      // It is gone, or a job has made part of it unreadable. It still goes at its time.
    }
  }

  private Path scratch(RunKey run) {
    return folder.resolve(
        run + ".scratch-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
  }

  private void delete(Path path) {
    try {
      if (Files.exists(path)) {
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

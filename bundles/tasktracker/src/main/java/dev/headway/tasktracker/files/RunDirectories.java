package dev.headway.tasktracker.files;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.project.ProjectReader;
import dev.headway.core.worker.Action;
import dev.headway.core.worker.RunKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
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
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Each run's own copy of its project, shared by its jobs. A copy appears whole or not at all. */
public final class RunDirectories {
  private static final Logger LOG = LoggerFactory.getLogger(RunDirectories.class);

  /** Small directories cost inodes and heartbeats, whatever their bytes. */
  private static final int MOST_KEPT = 10_000;

  /** Beside the directory of a run that has moved, a file names the archive that it now holds. */
  private static final String VERSION_SUFFIX = ".archive";

  private final Path folder;
  private final ProjectCopies copies;
  private final IOConsumer<Path> eraser;
  private final Executor background;
  private final long mostKeptBytes;

  /**
   * The sizes of the directories that are being kept after their runs' ends, once they have been
   * measured.
   */
  private final Map<RunKey, Long> sizes = new HashMap<>();

  private final Map<RunKey, CompletableFuture<Path>> directories = new HashMap<>();

  /** For the runs that have moved, the archive that their last launch asked for. */
  private final Map<RunKey, String> archives = new HashMap<>();

  /** When to delete the directories of runs that have ended. */
  private final Map<RunKey, Expiry> expiries = new HashMap<>();

  /** The time is in epoch milliseconds. */
  private record Expiry(long time, boolean hasSucceeded) {}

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
    this.copies = new ProjectCopies(cache, reader);
    this.eraser = eraser;
    this.background = background;
    try (Stream<Path> existing = Files.list(folder)) {
      for (Path path : existing.toList()) {
        String name = String.valueOf(path.getFileName());
        Optional<RunKey> run = RunKey.parse(name);
        if (run.isPresent()) {
          directories.put(run.get(), CompletableFuture.completedFuture(path));
        } else if (!name.endsWith(VERSION_SUFFIX)) {
          background.execute(() -> delete(path));
        }
      }
    }
  }

  /** The run's directory, made or brought up to date in the background if it needs that. */
  public synchronized CompletableFuture<Path> localise(
      RunKey run, String archiveHash, Action.RunFiles terms) {
    expiries.remove(run);
    CompletableFuture<Path> known = directories.get(run);
    boolean isCurrent =
        terms.firstArchiveHash() == null || archiveHash.equals(archives.put(run, archiveHash));
    if (known != null
        && isCurrent
        && (!known.isDone() || (!known.isCompletedExceptionally() && Files.exists(pathOf(run))))) {
      return known;
    }
    if (known == null && terms.predecessor() >= 0) {
      takeOver(run, terms.predecessor());
    }
    CompletableFuture<Path> directory =
        (known == null ? CompletableFuture.completedFuture(folder) : known)
            .handleAsync((path, failure) -> prepare(run, archiveHash, terms), background);
    directories.put(run, directory);
    return directory;
  }

  private void takeOver(RunKey run, long predecessor) {
    directories.keySet().stream()
        .filter(other -> other.id() == predecessor)
        .findFirst()
        .filter(other -> pathOf(other).toFile().renameTo(pathOf(run).toFile()))
        .ifPresent(this::forget);
  }

  private Path prepare(RunKey run, String archiveHash, Action.RunFiles terms) {
    Path directory = pathOf(run);
    String first = terms.firstArchiveHash();
    try {
      if (Files.exists(directory)) {
        if (first != null) {
          update(run, first, archiveHash);
        }
        return directory;
      }
      if (terms.mustExist()) {
        throw new CompletionException(
            new InvalidJobException(
                "The run's directory has been deleted, with the files that its earlier jobs made. A retry can run those jobs again, or go on without their files."));
      }
      if (first != null) {
        noteVersion(run, archiveHash);
      }
      return withCopy(
          run, archiveHash, copy -> Files.move(copy, directory, StandardCopyOption.ATOMIC_MOVE));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void update(RunKey run, String first, String wanted) throws IOException {
    String present = Files.exists(versionOf(run)) ? Files.readString(versionOf(run)) : first;
    if (!present.equals(wanted)) {
      withCopy(
          run,
          present,
          older ->
              withCopy(
                  run,
                  wanted,
                  newer -> {
                    ProjectCopies.update(pathOf(run), older, newer, eraser);
                    return newer;
                  }));
      noteVersion(run, wanted);
    }
  }

  private void noteVersion(RunKey run, String archiveHash) throws IOException {
    Files.move(
        Files.writeString(scratch(run), archiveHash),
        versionOf(run),
        StandardCopyOption.ATOMIC_MOVE);
  }

  /** The copy is deleted afterwards, unless it has been moved. */
  private Path withCopy(RunKey run, String archiveHash, IOFunction<Path, Path> use)
      throws IOException {
    Path copy = scratch(run);
    try {
      copies.unpack(archiveHash, copy);
      return use.apply(copy);
    } finally {
      delete(copy);
    }
  }

  /** The runs that are not yet known to have ended. */
  public synchronized List<RunKey> held() {
    return directories.keySet().stream().filter(run -> !expiries.containsKey(run)).toList();
  }

  /** The ids of the runs that have a directory, by the disk, since anybody may have deleted one. */
  public Set<Long> present() {
    return Stream.of(requireNonNullElse(folder.toFile().list(), new String[0]))
        .flatMap(name -> RunKey.parse(name).stream())
        .map(RunKey::id)
        .collect(Collectors.toSet());
  }

  public synchronized void expireAt(RunKey run, long time, boolean hasSucceeded) {
    expiries.putIfAbsent(run, new Expiry(time, hasSucceeded));
  }

  /** Deletes, in the background, the directories whose time has come. */
  public synchronized void deleteExpired(long now) {
    List<Path> doomed = new ArrayList<>();
    expireExcess(now);
    for (RunKey run : List.copyOf(expiries.keySet())) {
      CompletableFuture<Path> directory = directories.get(run);
      if (requireNonNull(expiries.get(run)).time() <= now
          && (directory == null || directory.isDone())) {
        forget(run);
        // Moved aside first, so that what a crash leaves is not taken for a whole copy.
        Path aside = scratch(run);
        if (pathOf(run).toFile().renameTo(aside.toFile())) {
          doomed.add(aside);
        }
      }
    }
    if (!doomed.isEmpty()) {
      background.execute(() -> doomed.forEach(this::delete));
    }
  }

  private void forget(RunKey run) {
    expiries.remove(run);
    directories.remove(run);
    archives.remove(run);
    delete(versionOf(run));
  }

  /**
   * Those of runs that succeeded go first, being the least likely to be wanted; then the oldest.
   */
  private void expireExcess(long now) {
    sizes.keySet().retainAll(expiries.keySet());
    long excess = sizes.values().stream().mapToLong(Long::longValue).sum() - mostKeptBytes;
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
      if (count-- > MOST_KEPT || excess > 0) {
        excess -= sizes.getOrDefault(run, 0L);
        kept.setValue(new Expiry(now, kept.getValue().hasSucceeded()));
      } else if (kept.getValue().time() > now
          && mostKeptBytes < Long.MAX_VALUE
          && sizes.putIfAbsent(run, 0L) == null) {
        background.execute(() -> measure(run));
      }
    }
  }

  private void measure(RunKey run) {
    try {
      long bytes = PathUtils.sizeOfDirectory(pathOf(run));
      synchronized (this) {
        sizes.replace(run, bytes);
      }
    } catch (IOException | UncheckedIOException e) {
      // It is gone, or a job has made part of it unreadable. It still goes at its time.
    }
  }

  private Path pathOf(RunKey run) {
    return folder.resolve(run.toString());
  }

  private Path versionOf(RunKey run) {
    return folder.resolve(run + VERSION_SUFFIX);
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

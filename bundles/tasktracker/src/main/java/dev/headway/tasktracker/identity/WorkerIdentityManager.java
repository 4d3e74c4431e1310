package dev.headway.tasktracker.identity;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.io.Folders;
import dev.headway.internal.settings.ProcessSettings;
import dev.headway.internal.settings.ServerSettings;
import dev.headway.internal.worker.WorkerIdentity;
import dev.headway.tasktracker.launch.RemoteLauncher;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Determines a worker's identity at start-up. The worker keeps its previous id, unless its folder
 * is a copy of another worker's. If the folder alone cannot show which is the case, as after a
 * reboot, the JobTracker decides.
 */
public final class WorkerIdentityManager implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerIdentityManager.class);

  /**
   * The folders that refer to a worker's processes and runs. They are emptied for a new worker, so
   * that it does not adopt another worker's jobs.
   */
  private static final List<String> PER_WORKER_FOLDERS =
      List.of("attempts", "projects", "runs", "supervisors", "warm", RemoteLauncher.FOLDER);

  private final Path folder;
  private final boolean durable;
  private final FolderLocation location;
  private final FileChannel lock;
  private WorkerIdentity current;

  private WorkerIdentityManager(
      Path folder,
      boolean durable,
      FolderLocation location,
      FileChannel lock,
      WorkerIdentity current) {
    this.folder = folder;
    this.durable = durable;
    this.location = location;
    this.lock = lock;
    this.current = current;
  }

  /**
   * Locks the folder for this process, and determines the worker's identity. Call it before
   * anything else reads the folder.
   */
  public static WorkerIdentityManager acquire(
      Path folder, String boot, Settings settings, IOConsumer<Path> eraser) throws IOException {
    // A server on SQLite is copied together with its store, so the copy's worker never shares a
    // JobTracker with the original.
    boolean sharesTracker =
        ProcessSettings.TRACKERS
            .from(settings)
            .or(() -> ServerSettings.DATABASE.from(settings))
            .isPresent();
    return acquire(
        folder, FolderLocation.of(folder, boot), sharesTracker, settings.durable(), eraser);
  }

  static WorkerIdentityManager acquire(
      Path folder,
      FolderLocation location,
      boolean sharesTracker,
      boolean durable,
      IOConsumer<Path> eraser)
      throws IOException {
    FileChannel lock =
        FileChannel.open(
            folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    try {
      // The home's lock is not enough, because a copied home can refer to the same worker folder
      // through its settings or a link.
      if (lock.tryLock() == null) {
        throw RefusedException.conflict(
            "Another worker is using %s. Give each worker a folder of its own.".formatted(folder));
      }
      IdentityFile next = next(folder, location, sharesTracker, eraser);
      boolean isCertain =
          !sharesTracker
              || next.location().map(FolderLocation::key).equals(Optional.of(location.key()));
      WorkerIdentityManager identity =
          new WorkerIdentityManager(
              folder,
              durable,
              location,
              lock,
              new WorkerIdentity(
                  next.id(),
                  location.host(),
                  next.incarnation(),
                  location.boot(),
                  location.key(),
                  !isCertain));
      if (isCertain) {
        identity.confirm();
      } else {
        next.write(folder, durable);
      }
      return identity;
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  private static IdentityFile next(
      Path folder, FolderLocation location, boolean sharesTracker, IOConsumer<Path> eraser)
      throws IOException {
    IdentityFile last = IdentityFile.read(folder).orElse(null);
    if (last != null
        && !hasOriginalHere(folder, location, last)
        && !(sharesTracker && last.location().filter(location::isCopyFrom).isPresent())) {
      return new IdentityFile(last.id(), last.incarnation() + 1, last.location());
    }
    for (String name : PER_WORKER_FOLDERS) {
      empty(folder.resolve(name), eraser);
    }
    String id = location.host() + "-" + HexFormat.of().toHexDigits(new SecureRandom().nextInt());
    if (last != null) {
      LOG.warn(
          "{} is a copy of the folder of worker {}. It starts as the new worker {}, and does not take over the original's jobs or runs.",
          folder,
          last.id(),
          id);
    }
    return new IdentityFile(id, 1, Optional.of(location));
  }

  /** Returns whether another folder on this machine has the same worker id, and had it first. */
  private static boolean hasOriginalHere(Path folder, FolderLocation location, IdentityFile mine) {
    if (mine.location().map(FolderLocation::key).equals(Optional.of(location.key()))) {
      return false;
    }
    return Stream.concat(
            mine.location().map(before -> Path.of(before.path())).stream(),
            foldersOfSupervisors(folder))
        .anyMatch(
            other -> {
              try {
                return !Files.isSameFile(other, folder)
                    && IdentityFile.read(other)
                        .filter(its -> its.id().equals(mine.id()))
                        .isPresent();
              } catch (IOException | RefusedException goneOrUnreadable) {
                return false;
              }
            });
  }

  /**
   * Returns the working directories of the folder's running supervisors, and their ancestors. They
   * lead to the original folder if it has been renamed, or if it is of release 0.1.0, whose
   * identity file records no location.
   */
  private static Stream<Path> foldersOfSupervisors(Path folder) {
    Set<String> tokens = Set.copyOf(Folders.names(folder.resolve("supervisors")));
    return ProcessHandle.allProcesses()
        .filter(
            process ->
                process.info().arguments().stream()
                    .flatMap(Arrays::stream)
                    .anyMatch(tokens::contains))
        .flatMap(process -> directoryOf(process).stream())
        .flatMap(directory -> Stream.iterate(directory, Objects::nonNull, Path::getParent));
  }

  private static Optional<Path> directoryOf(ProcessHandle process) {
    try {
      return Optional.of(Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/cwd")));
    } catch (IOException gone) {
      return Optional.empty();
    }
  }

  private static void empty(Path folder, IOConsumer<Path> eraser) throws IOException {
    for (Path entry : Folders.entries(folder).toList()) {
      if (Files.isSymbolicLink(folder)) {
        throw RefusedException.invalid(
            "This is a new worker, and %s is a link to files that may belong to another worker. Link it to an empty folder."
                .formatted(folder));
      }
      if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
        eraser.accept(entry);
      } else {
        Files.deleteIfExists(entry);
      }
    }
  }

  public WorkerIdentity current() {
    return current;
  }

  /** Records that the id belongs to the folder at its current location. */
  public void confirm() throws IOException {
    new IdentityFile(current.id(), current.incarnation(), Optional.of(location))
        .write(folder, durable);
    current = current.confirmed();
  }

  /** Gives up an id that belongs to another worker. The next start creates a new identity. */
  public void discard() throws IOException {
    IdentityFile.delete(folder);
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}

package dev.headway.tasktracker.identity;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.io.Folders;
import dev.headway.internal.settings.ProcessSettings;
import dev.headway.internal.settings.ServerSettings;
import dev.headway.internal.worker.WorkerIdentity;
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
public final class Identity implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Identity.class);

  /**
   * The folders that refer to a worker's processes and runs. They are emptied for a new worker, so
   * that it does not adopt another worker's jobs.
   */
  private static final List<String> PERSONAL =
      List.of("attempts", "projects", "runs", "supervisors", "warm");

  private final Path folder;
  private final boolean durable;
  private final Place place;
  private final FileChannel lock;
  private WorkerIdentity current;

  private Identity(
      Path folder, boolean durable, Place place, FileChannel lock, WorkerIdentity current) {
    this.folder = folder;
    this.durable = durable;
    this.place = place;
    this.lock = lock;
    this.current = current;
  }

  /**
   * Locks the folder for this process, and determines the worker's identity. Call it before
   * anything else reads the folder.
   */
  public static Identity take(Path folder, String boot, Settings settings, IOConsumer<Path> eraser)
      throws IOException {
    // A server on SQLite is copied together with its store, so the copy's worker never shares a
    // JobTracker with the original.
    boolean sharesTracker =
        ProcessSettings.TRACKERS
            .from(settings)
            .or(() -> ServerSettings.DATABASE.from(settings))
            .isPresent();
    return take(folder, Place.of(folder, boot), sharesTracker, settings.durable(), eraser);
  }

  static Identity take(
      Path folder, Place place, boolean sharesTracker, boolean durable, IOConsumer<Path> eraser)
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
      IdentityFile next = next(folder, place, sharesTracker, eraser);
      boolean isCertain =
          !sharesTracker || next.place().map(Place::key).equals(Optional.of(place.key()));
      Identity identity =
          new Identity(
              folder,
              durable,
              place,
              lock,
              new WorkerIdentity(
                  next.id(),
                  place.host(),
                  next.incarnation(),
                  place.boot(),
                  place.key(),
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
      Path folder, Place place, boolean sharesTracker, IOConsumer<Path> eraser) throws IOException {
    IdentityFile last = IdentityFile.read(folder).orElse(null);
    if (last != null
        && !hasOriginalHere(folder, place, last)
        && !(sharesTracker && last.place().filter(place::isCopyFrom).isPresent())) {
      return new IdentityFile(last.id(), last.incarnation() + 1, last.place());
    }
    for (String name : PERSONAL) {
      empty(folder.resolve(name), eraser);
    }
    String id = place.host() + "-" + HexFormat.of().toHexDigits(new SecureRandom().nextInt());
    if (last != null) {
      LOG.warn(
          "{} is a copy of the folder of worker {}. It starts as the new worker {}, and does not take over the original's jobs or runs.",
          folder,
          last.id(),
          id);
    }
    return new IdentityFile(id, 1, Optional.of(place));
  }

  /** Returns whether another folder on this machine has the same worker id, and had it first. */
  private static boolean hasOriginalHere(Path folder, Place place, IdentityFile mine) {
    if (mine.place().map(Place::key).equals(Optional.of(place.key()))) {
      return false;
    }
    return Stream.concat(
            mine.place().map(before -> Path.of(before.path())).stream(),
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
    new IdentityFile(current.id(), current.incarnation(), Optional.of(place))
        .write(folder, durable);
    current = current.confirmed();
  }

  /** Gives up an id that belongs to another worker. The next start creates a new identity. */
  public void renounce() throws IOException {
    IdentityFile.delete(folder);
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}

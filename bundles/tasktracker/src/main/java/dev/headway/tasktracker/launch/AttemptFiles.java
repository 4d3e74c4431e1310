package dev.headway.tasktracker.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headway.internal.io.Folders;
import dev.headway.internal.worker.AttemptId;
import dev.headway.tasktracker.os.UntrustedFolder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IOConsumer;
import org.slf4j.LoggerFactory;

/**
 * The files of one attempt. They are all that a restarted worker knows about it.
 *
 * @param folder for those that no job can change
 * @param shared for those that its processes write. Unless it is the same folder, any job of the
 *     project can put anything there, so nothing in it is trusted and no link in it is followed
 */
public record AttemptFiles(Path folder, Path shared, AttemptId id) {
  private static final String SCRATCH = ".d";

  /**
   * In the order of deletion: the script first and the claim last, so that the attempt can never
   * start again.
   */
  private enum Kind {
    SCRIPT(".sh", false),
    DRAFT(".part", false),
    PROPERTIES(".properties", false),
    RESULTS(".json", true),
    ATTACHMENT(".attach", true),
    KERBEROS_CACHE(".krb5", true),
    APPLICATIONS(".applications", false),
    BRIEFINGS(".briefings", false),
    PARCEL(".parcel", false),
    ERRAND(".errand", false),
    OUTPUT(".out", true),
    STOP(".stop", false),
    CLAIM(".claim", true);

    final String suffix;
    final boolean isShared;

    Kind(String suffix, boolean isShared) {
      this.suffix = suffix;
      this.isShared = isShared;
    }
  }

  /** The attempts that have any file in a folder. */
  public static Set<AttemptFiles> in(Path folder, Path shared) {
    return Folders.names(folder).stream()
        .flatMap(name -> AttemptId.parse(name.split("\\.", 2)[0]).stream())
        .map(id -> new AttemptFiles(folder, shared, id))
        .collect(Collectors.toSet());
  }

  /** Whether jobs can change what is in {@link #shared}. */
  public boolean isSplit() {
    return !shared.equals(folder);
  }

  /** Whether it has been started, or forbidden to start. */
  public boolean isDecided() {
    // A job may have made the claim for an attempt that has no script.
    return Files.exists(stop())
        || (Files.exists(claim()) && (!isSplit() || Files.exists(script())));
  }

  /** What the supervisor runs. It appears whole or not at all. */
  public Path script() {
    return file(Kind.SCRIPT);
  }

  /** Made by the supervisor that wins the right to start the attempt. */
  public Path claim() {
    return file(Kind.CLAIM);
  }

  /** Forbids any further command to start, and says why. */
  public Path stop() {
    return file(Kind.STOP);
  }

  /** What the job printed. */
  public Path output() {
    return file(Kind.OUTPUT);
  }

  public Path properties() {
    return file(Kind.PROPERTIES);
  }

  /** Where the job may leave values for its children. */
  public Path results() {
    return file(Kind.RESULTS);
  }

  public Path attachment() {
    return file(Kind.ATTACHMENT);
  }

  public Path kerberosCache() {
    return file(Kind.KERBEROS_CACHE);
  }

  /** What the latest of the worker's own commands for it printed. */
  public Path errand() {
    return file(Kind.ERRAND);
  }

  /** The worker's copy of the plan that it is sending. */
  public Path parcel() {
    return file(Kind.PARCEL);
  }

  /**
   * What the JobTracker has told its processes. They read it by a second name, in the scratch
   * folder.
   */
  public Path briefings() {
    return file(Kind.BRIEFINGS);
  }

  /** The ids of the applications that it has submitted to a cluster. */
  public Path applications() {
    return file(Kind.APPLICATIONS);
  }

  /** A folder for the job type's files. Most attempts have none. */
  public Path scratch() {
    return folder.resolve(id + SCRATCH);
  }

  public Path createScratch() throws IOException {
    return Files.isSymbolicLink(scratch()) ? scratch() : Files.createDirectories(scratch());
  }

  /**
   * Moves the scratch folder to where the processes can write, and leaves a link. Until then no job
   * can lay links in it for the job type to follow.
   */
  public void shareScratch() throws IOException {
    if (isSplit() && scratch().toFile().exists() && !Files.isSymbolicLink(scratch())) {
      Folders.erase(sharedScratch());
      Files.move(scratch(), sharedScratch(), StandardCopyOption.ATOMIC_MOVE);
      Files.createSymbolicLink(scratch(), folder.relativize(sharedScratch()));
    }
  }

  /**
   * For one that has no script: its job type will be asked again, and must not write where jobs
   * can.
   */
  public void unshareScratch() throws IOException {
    if (Files.isSymbolicLink(scratch()) && !Files.exists(script())) {
      Files.delete(scratch());
    }
  }

  private Path sharedScratch() {
    return shared.resolve(id + SCRATCH);
  }

  /** Reads a file that the processes may have put in the scratch folder. */
  public InputStream openInScratch(String name) throws IOException {
    Path real = Files.isSymbolicLink(scratch()) ? sharedScratch() : scratch();
    return Channels.newInputStream(
        new UntrustedFolder(requireNonNull(real.getParent())).open(real.resolve(name)));
  }

  /**
   * Opens a file of {@link #shared}. Asking to write too keeps the call from waiting at a named
   * pipe, whose size is then 0.
   */
  public static FileChannel openShared(Path file) throws IOException {
    return FileChannel.open(
        file, StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
  }

  /** Makes an empty file, in place of whatever has its name. */
  public static void createShared(Path file) throws IOException {
    try {
      Files.createFile(file);
    } catch (FileAlreadyExistsException e) {
      Folders.erase(file);
      Files.createFile(file);
    }
  }

  /** Puts a file in place in one step, so that a crash cannot leave half of it. */
  public void writeWhole(Path file, String text) throws IOException {
    Path part = file(Kind.DRAFT);
    Files.write(part, text.getBytes(UTF_8));
    Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** One look at a folder costs less than asking for each file that an attempt might have. */
  public static void deleteAll(List<AttemptFiles> attempts, IOConsumer<Path> eraser) {
    Map<Path, Set<String>> listings = new HashMap<>();
    Function<Path, Set<String>> names =
        folder -> listings.computeIfAbsent(folder, any -> new HashSet<>(Folders.names(folder)));
    attempts.forEach(attempt -> attempt.delete(names, eraser));
  }

  private void delete(Function<Path, Set<String>> names, IOConsumer<Path> eraser) {
    String name = id.toString();
    for (Kind kind : Kind.values()) {
      if (names.apply(kind.isShared ? shared : folder).contains(name + kind.suffix)) {
        boolean unused = file(kind).toFile().delete();
      }
    }
    for (Path parent : isSplit() ? List.of(folder, shared) : List.of(folder)) {
      if (names.apply(parent).contains(name + SCRATCH)) {
        erase(parent.resolve(name + SCRATCH), eraser);
      }
    }
  }

  private static void erase(Path scratch, IOConsumer<Path> eraser) {
    try {
      eraser.accept(scratch);
    } catch (IOException e) {
      LoggerFactory.getLogger(AttemptFiles.class)
          .warn("{} could not be deleted: {}", scratch, e.toString());
    }
  }

  private Path file(Kind kind) {
    return (kind.isShared ? shared : folder).resolve(id + kind.suffix);
  }
}

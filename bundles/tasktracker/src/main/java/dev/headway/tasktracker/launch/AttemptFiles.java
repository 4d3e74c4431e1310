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
 * The files of one attempt. A restarted worker knows nothing about the attempt except what is in
 * them.
 *
 * @param folder the folder for the files that no job can change
 * @param shared the folder for the files that the attempt's processes write. If it differs from
 *     {@code folder}, any job of the project can put anything there, so the worker trusts nothing
 *     in it and follows no link in it
 */
public record AttemptFiles(Path folder, Path shared, AttemptId id) {
  private static final String SCRATCH = ".d";
  private static final String PROVIDED = ".provided";

  /**
   * The kinds of file, in the order of deletion. The script is deleted first and the claim last, so
   * that the attempt can never start again.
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
    HELPER_OUTPUT(".errand", false),
    OUTPUT(".out", true),
    POSITION(".position", false),
    STOP(".stop", false),
    CLAIM(".claim", true);

    final String suffix;
    final boolean isShared;

    Kind(String suffix, boolean isShared) {
      this.suffix = suffix;
      this.isShared = isShared;
    }
  }

  /** Returns the attempts that have at least one file in a folder. */
  public static Set<AttemptFiles> in(Path folder, Path shared) {
    return Folders.names(folder).stream()
        .flatMap(name -> AttemptId.parse(name.split("\\.", 2)[0]).stream())
        .map(id -> new AttemptFiles(folder, shared, id))
        .collect(Collectors.toSet());
  }

  /**
   * Returns whether {@link #shared} is a separate folder, whose contents the project's jobs can
   * change.
   */
  public boolean hasSharedFolder() {
    return !shared.equals(folder);
  }

  /** Returns whether the attempt has been started, or has been prevented from starting. */
  public boolean isClaimedOrStopped() {
    // A claim in a shared folder counts only if there is a script, because a job could have forged
    // it.
    return Files.exists(stop())
        || (Files.exists(claim()) && (!hasSharedFolder() || Files.exists(script())));
  }

  /** Returns the script that the supervisor runs. It is created atomically. */
  public Path script() {
    return file(Kind.SCRIPT);
  }

  /** Returns the claim file. The one supervisor that succeeds in creating it starts the attempt. */
  public Path claim() {
    return file(Kind.CLAIM);
  }

  /** Returns the stop file. While it exists no further command starts, and it holds the reason. */
  public Path stop() {
    return file(Kind.STOP);
  }

  /**
   * Returns the file in which a launcher records how far it has copied the output from another
   * machine.
   */
  public Path position() {
    return file(Kind.POSITION);
  }

  /** Returns the file with the job's raw output. */
  public Path output() {
    return file(Kind.OUTPUT);
  }

  public Path properties() {
    return file(Kind.PROPERTIES);
  }

  /** Returns the file in which the job may write outputs for the jobs that depend on it. */
  public Path results() {
    return file(Kind.RESULTS);
  }

  public Path attachment() {
    return file(Kind.ATTACHMENT);
  }

  public Path kerberosCache() {
    return file(Kind.KERBEROS_CACHE);
  }

  /**
   * Returns the file with the output of the latest helper command that the worker ran for this
   * attempt.
   */
  public Path helperOutput() {
    return file(Kind.HELPER_OUTPUT);
  }

  /** Returns the worker's private copy of the parcel that it is sending to the JobTracker. */
  public Path parcel() {
    return file(Kind.PARCEL);
  }

  /**
   * Returns the file of the JobTracker's messages to the attempt's processes. They read it through
   * a hard link in the scratch folder.
   */
  public Path briefings() {
    return file(Kind.BRIEFINGS);
  }

  /**
   * Returns the file with the ids of the applications that the attempt has submitted to a cluster.
   */
  public Path applications() {
    return file(Kind.APPLICATIONS);
  }

  /** Returns the folder for the job type's files. For most attempts it is never created. */
  public Path scratch() {
    return folder.resolve(id + SCRATCH);
  }

  /**
   * Returns the folder for files that the worker provides, such as delegation tokens. The job can
   * only read it. For most attempts it is never created.
   */
  public Path provided() {
    return folder.resolve(id + PROVIDED);
  }

  public Path createScratch() throws IOException {
    return Files.isSymbolicLink(scratch()) ? scratch() : Files.createDirectories(scratch());
  }

  /**
   * Moves the scratch folder to the shared folder, where the attempt's processes can write, and
   * leaves a link. Before this call no job can plant links in it for the job type to follow.
   */
  public void shareScratch() throws IOException {
    if (hasSharedFolder() && scratch().toFile().exists() && !Files.isSymbolicLink(scratch())) {
      Folders.deleteRecursively(sharedScratch());
      Files.move(scratch(), sharedScratch(), StandardCopyOption.ATOMIC_MOVE);
      Files.createSymbolicLink(scratch(), folder.relativize(sharedScratch()));
    }
  }

  /**
   * Removes the link to the shared scratch folder if the attempt has no script yet. Its job type
   * will be called again, and must not write to a folder that jobs can change.
   */
  public void unshareScratch() throws IOException {
    if (Files.isSymbolicLink(scratch()) && !Files.exists(script())) {
      Files.delete(scratch());
    }
  }

  private Path sharedScratch() {
    return shared.resolve(id + SCRATCH);
  }

  /**
   * Opens a file that the attempt's processes wrote in the scratch folder, without following links.
   */
  public InputStream openInScratch(String name) throws IOException {
    Path real = Files.isSymbolicLink(scratch()) ? sharedScratch() : scratch();
    return Channels.newInputStream(
        new UntrustedFolder(requireNonNull(real.getParent())).open(real.resolve(name)));
  }

  /**
   * Opens a file in {@link #shared}. It is opened for writing too, so that the call does not block
   * if a job has put a named pipe there. Such a pipe has the size 0.
   */
  public static FileChannel openShared(Path file) throws IOException {
    return FileChannel.open(
        file, StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
  }

  /** Creates an empty file, and replaces anything that already has its name. */
  public static void createShared(Path file) throws IOException {
    try {
      Files.createFile(file);
    } catch (FileAlreadyExistsException e) {
      Folders.deleteRecursively(file);
      Files.createFile(file);
    }
  }

  /** Writes a file through a rename, so that a crash cannot leave it half written. */
  public void writeAtomically(Path file, String text) throws IOException {
    Path part = file(Kind.DRAFT);
    Files.write(part, text.getBytes(UTF_8));
    Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /**
   * Deletes the files of several attempts. Each folder is listed once, which is cheaper than trying
   * to delete every file that an attempt might have.
   */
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
    if (names.apply(folder).contains(name + PROVIDED)) {
      erase(provided(), eraser);
    }
    for (Path parent : hasSharedFolder() ? List.of(folder, shared) : List.of(folder)) {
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

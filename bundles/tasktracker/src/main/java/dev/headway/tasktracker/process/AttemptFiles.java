package dev.headway.tasktracker.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.worker.AttemptId;
import dev.headway.tasktracker.account.Accounts;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** The files of one attempt. They are all that a restarted worker knows about it. */
public record AttemptFiles(Path folder, AttemptId id) {
  private static final String SCRATCH = ".d";

  /**
   * In the order of deletion: the script first and the claim last, so that the attempt can never
   * start again.
   */
  private enum Kind {
    SCRIPT(".sh"),
    DRAFT(".part"),
    PROPERTIES(".properties"),
    RESULTS(".json"),
    ATTACHMENT(".attach"),
    KERBEROS_CACHE(".krb5"),
    APPLICATIONS(".applications"),
    PARCEL(".parcel"),
    ERRAND(".errand"),
    OUTPUT(".out"),
    STOP(".stop"),
    CLAIM(".claim");

    final String suffix;

    Kind(String suffix) {
      this.suffix = suffix;
    }
  }

  /** The attempts in a folder that were started, or that were forbidden to start. */
  public static Set<AttemptFiles> in(Path folder) throws IOException {
    Set<AttemptFiles> found = new HashSet<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.{claim,stop}")) {
      for (Path file : files) {
        String name = String.valueOf(file.getFileName());
        AttemptId.parse(name.substring(0, name.lastIndexOf('.')))
            .ifPresent(id -> found.add(new AttemptFiles(folder, id)));
      }
    }
    return found;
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
  Path errand() {
    return file(Kind.ERRAND);
  }

  /** The worker's copy of the plan that it is sending. */
  public Path parcel() {
    return file(Kind.PARCEL);
  }

  /** The YARN applications that it has submitted. */
  public Path applications() {
    return file(Kind.APPLICATIONS);
  }

  /** A folder for the job type's files. Most attempts have none. */
  public Path scratch() {
    return folder.resolve(id + SCRATCH);
  }

  public Path createScratch() throws IOException {
    return Files.createDirectories(scratch());
  }

  /** Puts a file in place in one step, so that a crash cannot leave half of it. */
  public void writeWhole(Path file, String text) throws IOException {
    Path part = file(Kind.DRAFT);
    Files.write(part, text.getBytes(UTF_8));
    Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** One look at the folder costs less than asking for each file that an attempt might have. */
  public static void deleteAll(Path folder, List<AttemptFiles> attempts, Accounts accounts) {
    Set<String> present =
        new HashSet<>(
            Arrays.asList(Objects.requireNonNullElse(folder.toFile().list(), new String[0])));
    attempts.forEach(attempt -> attempt.delete(present, accounts));
  }

  private void delete(Set<String> present, Accounts accounts) {
    String name = id.toString();
    for (Kind kind : Kind.values()) {
      if (present.contains(name + kind.suffix)) {
        boolean unused = file(kind).toFile().delete();
      }
    }
    if (present.contains(name + SCRATCH)) {
      try {
        accounts.erase(scratch());
      } catch (IOException e) {
        LoggerFactory.getLogger(AttemptFiles.class)
            .warn("{} could not be deleted: {}", scratch(), e.toString());
      }
    }
  }

  private Path file(Kind kind) {
    return folder.resolve(id + kind.suffix);
  }
}

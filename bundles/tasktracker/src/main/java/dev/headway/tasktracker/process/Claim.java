package dev.headway.tasktracker.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.tasktracker.launch.AttemptFiles;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The contents of an attempt's claim file, whose format {@code supervisor.sh} describes. A confined
 * job can write to the file too, and the pids in it are those of the job's pid namespace.
 *
 * @param supervisorPid the supervisor's pid, or 0 if the first line has not been written yet
 * @param flags the lines that consist of a single word
 */
record Claim(
    long supervisorPid, String token, Set<Long> sessions, Set<String> flags, OptionalInt exitCode) {
  private static final int MAX_BYTES = 1 << 20;
  private static final Pattern LINE =
      Pattern.compile("(?m)^([a-z]+)(?: (\\d{1,9})(?: ([0-9a-f-]{36}))?)?\\n");

  /** Reads the claim file. Returns empty if the attempt has not been claimed. */
  static Optional<Claim> read(AttemptFiles files) throws IOException {
    try (FileChannel file = AttemptFiles.openShared(files.claim())) {
      int size = (int) Math.min(MAX_BYTES, file.size());
      return Optional.of(parse(new String(Channels.newInputStream(file).readNBytes(size), UTF_8)));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  /**
   * Parses the file. A last line without a line end is ignored, because a full disk or a power cut
   * has truncated it.
   */
  private static Claim parse(String text) {
    long pid = 0;
    String token = "";
    Set<Long> sessions = new HashSet<>();
    Set<String> flags = new HashSet<>();
    OptionalInt exitCode = OptionalInt.empty();
    for (Matcher line = LINE.matcher(text); line.find(); ) {
      if (line.group(2) == null) {
        flags.add(line.group(1));
      } else if (line.group(3) != null) {
        pid = Long.parseLong(line.group(2));
        token = line.group(3);
      } else if (line.group(1).equals("session")) {
        sessions.add(Long.valueOf(line.group(2)));
      } else if (line.group(1).equals("exit")) {
        exitCode = OptionalInt.of(Integer.parseInt(line.group(2)));
      }
    }
    return new Claim(pid, token, sessions, flags, exitCode);
  }

  boolean hasLeftovers() {
    return flags.contains("leftovers");
  }

  boolean hasLostOutput() {
    return flags.contains("lost");
  }

  boolean isSynced() {
    return flags.contains("synced");
  }

  /**
   * Returns the supervisor's process, if it is alive. Its arguments distinguish it from an
   * unrelated process that has reused the pid, and from another project's supervisor that a job has
   * named in the file.
   */
  Optional<ProcessHandle> supervisor(AttemptFiles files) throws IOException {
    // Only the end of the path is compared. It identifies the project, and stays the same if the
    // home is moved.
    Path folder = files.folder();
    String pathSuffix =
        files.hasSharedFolder()
            ? "/" + folder.subpath(folder.getNameCount() - 2, folder.getNameCount())
            : "";
    Predicate<ProcessHandle> isSupervisor =
        process ->
            argumentsOf(process).anyMatch(token::equals)
                && argumentsOf(process).anyMatch(word -> word.endsWith(pathSuffix));
    if (supervisorPid == 0) {
      return Optional.empty();
    }
    Optional<ProcessHandle> direct = ProcessHandle.of(supervisorPid).filter(isSupervisor);
    if (direct.isPresent() || !files.hasSharedFolder()) {
      return direct;
    }
    return ProcessTable.read().byPid().values().stream()
        .filter(process -> process.innerPid() == supervisorPid)
        .flatMap(process -> ProcessHandle.of(process.pid()).stream())
        .filter(isSupervisor)
        .findFirst();
  }

  /** Returns a process's arguments. A supervisor's arguments include its token. */
  static Stream<String> argumentsOf(ProcessHandle process) {
    return process.info().arguments().stream().flatMap(Arrays::stream);
  }
}

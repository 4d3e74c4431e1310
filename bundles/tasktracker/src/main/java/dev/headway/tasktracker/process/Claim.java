package dev.headway.tasktracker.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a supervisor has recorded about an attempt; {@code supervisor.sh} describes the file.
 *
 * @param supervisorPid 0 if the first line has not been written yet
 */
record Claim(
    long supervisorPid, String token, Set<Long> sessions, boolean leftovers, OptionalInt exitCode) {
  /** Empty if the attempt has not been claimed. */
  static Optional<Claim> read(AttemptFiles files) throws IOException {
    try {
      return Optional.of(parse(new String(Files.readAllBytes(files.claim()), UTF_8)));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  private static Claim parse(String text) {
    long pid = 0;
    String token = "";
    Set<Long> sessions = new HashSet<>();
    boolean leftovers = false;
    OptionalInt exitCode = OptionalInt.empty();
    // A last line with no end was cut short by a full disk or a power cut.
    for (String line : text.substring(0, text.lastIndexOf('\n') + 1).lines().toList()) {
      String[] words = line.split(" ", -1);
      switch (words[0]) {
        case "supervisor" -> {
          pid = Long.parseLong(words[1]);
          token = words[2];
        }
        case "session" -> sessions.add(Long.valueOf(words[1]));
        case "leftovers" -> leftovers = true;
        case "exit" -> exitCode = OptionalInt.of(Integer.parseInt(words[1]));
        default -> {}
      }
    }
    return new Claim(pid, token, sessions, leftovers, exitCode);
  }

  /** The supervisor, if it is alive. The token tells it from a stranger that has reused its pid. */
  Optional<ProcessHandle> supervisor() {
    return supervisorPid == 0
        ? Optional.empty()
        : ProcessHandle.of(supervisorPid)
            .filter(process -> argumentsOf(process).anyMatch(token::equals));
  }

  /** Those of a supervisor include its token. */
  static Stream<String> argumentsOf(ProcessHandle process) {
    return process.info().arguments().stream().flatMap(Arrays::stream);
  }
}

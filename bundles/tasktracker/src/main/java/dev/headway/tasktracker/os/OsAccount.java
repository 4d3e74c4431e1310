package dev.headway.tasktracker.os;

import dev.headway.internal.io.Programs;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Another account of the machine, which the worker reaches through sudo. */
public record OsAccount(String name) {
  private static final String SUDO = Programs.find("sudo").orElse("sudo");

  /**
   * The words that start a shell as this account. It reads its commands from standard input, where
   * no other account can see them.
   */
  public List<String> shell() {
    return List.of(SUDO, "-n", "-H", "-u", name, "--", "/bin/sh", "-s");
  }

  /** Those of the processes that are not this account's are left alone. */
  public void signal(String signal, Collection<Long> pids)
      throws IOException, InterruptedException {
    if (!pids.isEmpty()) {
      SystemCommand.run(
          shell(),
          "kill -"
              + signal
              + " "
              + pids.stream().sorted().map(String::valueOf).collect(Collectors.joining(" ")));
    }
  }

  /** Only the account itself can read its processes' variables. */
  public Set<Long> processesWith(String variable) throws IOException, InterruptedException {
    String files =
        SystemCommand.run(
                shell(),
                "grep -lsz " + ShellWords.quoted("^" + variable + "=") + " /proc/[0-9]*/environ")
            .output();
    return Pattern.compile("/proc/(\\d+)/environ")
        .matcher(files)
        .results()
        .map(file -> Long.valueOf(file.group(1)))
        .collect(Collectors.toSet());
  }
}

package dev.headway.tasktracker.os;

import dev.headway.internal.io.Programs;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Another operating-system account, as which the worker runs commands through sudo. */
public record OsAccount(String name) {
  private static final String SUDO = Programs.find("sudo").orElse("sudo");

  /**
   * Returns the command that starts a shell as this account. The shell reads its commands from
   * standard input, where other accounts cannot see them.
   */
  public List<String> shell() {
    return List.of(SUDO, "-n", "-H", "-u", name, "--", "/bin/sh", "-s");
  }

  /** Sends a signal as this account. Processes that belong to other accounts are not affected. */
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

  /**
   * Returns this account's processes that have an environment variable. The search runs as the
   * account, because only it can read its processes' environments.
   */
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

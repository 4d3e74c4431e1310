package dev.headway.tasktracker.process;

import dev.headway.tasktracker.account.JobAccounts;
import dev.headway.tasktracker.os.OsAccount;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Kills processes, first with SIGTERM and then with SIGKILL, and verifies that they have exited.
 */
record ProcessKiller(JobAccounts accounts, Duration grace) {
  private static final long MIN_PAUSE_MILLIS = 5;
  private static final long MAX_PAUSE_MILLIS = 200;

  /** Finds the processes to kill. It is called repeatedly, because they may start new ones. */
  interface Targets {
    Set<Long> find() throws IOException, InterruptedException;

    /** Returns whether a process may still appear even if none is found now. */
    default boolean mayStartMore() throws IOException {
      return false;
    }
  }

  /**
   * Sends SIGTERM, and then SIGKILL after the grace period.
   *
   * @return a description of the processes that were still alive after a second grace period of at
   *     least 5 s, if there were any
   */
  Optional<String> kill(Targets targets) throws IOException, InterruptedException {
    long start = System.nanoTime();
    long deadline =
        grace
            .plus(grace.compareTo(Duration.ofSeconds(5)) > 0 ? grace : Duration.ofSeconds(5))
            .toNanos();
    Set<Long> signalled = Set.of();
    for (long pause = MIN_PAUSE_MILLIS; ; pause = Math.min(2 * pause, MAX_PAUSE_MILLIS)) {
      boolean mayStartMore = targets.mayStartMore();
      Set<Long> alive = targets.find();
      long waited = System.nanoTime() - start;
      if ((alive.isEmpty() && !mayStartMore) || waited > deadline) {
        return alive.isEmpty() ? Optional.empty() : Optional.of(describe(alive));
      }
      if (waited >= grace.toNanos()) {
        signal(alive, true);
      } else if (Collections.disjoint(alive, signalled)) {
        // SIGTERM is sent again only when all the signalled processes have exited, so that the
        // helpers which they start while cleaning up are not interrupted.
        signal(alive, false);
        signalled = alive;
      }
      Thread.sleep(pause);
    }
  }

  /** Kills the processes that have one of the marker numbers, and all their descendants. */
  Optional<String> killByMarkerNumbers(Set<Long> numbers) throws IOException, InterruptedException {
    return numbers.isEmpty()
        ? Optional.empty()
        : kill(() -> JobProcesses.withMarkerNumbers(numbers));
  }

  /** Immediately kills a child process of the worker, and all its descendants. */
  void destroy(Process process) throws IOException, InterruptedException {
    if (process.isAlive()) {
      signal(
          Stream.concat(Stream.of(process.toHandle()), process.descendants())
              .map(ProcessHandle::pid)
              .collect(Collectors.toSet()),
          true);
    }
  }

  /** Lists processes, with their programs, for a warning. */
  static String describe(Set<Long> pids) {
    String some =
        pids.stream()
            .sorted()
            .limit(10)
            .map(
                pid ->
                    pid
                        + ProcessHandle.of(pid)
                            .flatMap(process -> process.info().command())
                            .map(program -> " (" + program + ")")
                            .orElse(""))
            .collect(Collectors.joining(", "));
    return pids.size() > 10 ? some + " and " + (pids.size() - 10) + " more" : some;
  }

  /**
   * Signals processes in order of pid. That usually puts parents first, so a script gets its signal
   * before it can react to the death of its child.
   */
  void signal(Set<Long> pids, boolean force) throws IOException, InterruptedException {
    for (OsAccount account : accounts.ownersOf(pids)) {
      account.signal(force ? "KILL" : "TERM", pids);
    }
    pids.stream()
        .sorted()
        .flatMap(pid -> ProcessHandle.of(pid).stream())
        .forEach(force ? ProcessHandle::destroyForcibly : ProcessHandle::destroy);
  }
}

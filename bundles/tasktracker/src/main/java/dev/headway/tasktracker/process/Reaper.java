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

/** Ends processes: first by asking, then by force, and always checking. */
record Reaper(JobAccounts accounts, Duration grace) {
  private static final long SHORTEST_PAUSE_MILLIS = 5;
  private static final long LONGEST_PAUSE_MILLIS = 200;

  /** The processes to end. It is asked again and again, since they may start others. */
  interface Quarry {
    Set<Long> find() throws IOException, InterruptedException;

    /** Whether a process may be about to appear even though none is found now. */
    default boolean mayStartMore() throws IOException {
      return false;
    }
  }

  /**
   * Sends TERM, and KILL once the grace is over.
   *
   * @return names the processes that were still there a second grace later
   */
  Optional<String> end(Quarry quarry) throws IOException, InterruptedException {
    long start = System.nanoTime();
    long deadline =
        grace
            .plus(grace.compareTo(Duration.ofSeconds(5)) > 0 ? grace : Duration.ofSeconds(5))
            .toNanos();
    Set<Long> asked = Set.of();
    for (long pause = SHORTEST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      boolean mayStartMore = quarry.mayStartMore();
      Set<Long> alive = quarry.find();
      long waited = System.nanoTime() - start;
      if ((alive.isEmpty() && !mayStartMore) || waited > deadline) {
        return alive.isEmpty() ? Optional.empty() : Optional.of(describe(alive));
      }
      if (waited >= grace.toNanos()) {
        signal(alive, true);
      } else if (Collections.disjoint(alive, asked)) {
        // While those that were asked are tidying up, the helpers that they start are left alone.
        signal(alive, false);
        asked = alive;
      }
      Thread.sleep(pause);
    }
  }

  /** Ends the processes that bear any of some attempts' numbers, and all that descend from them. */
  Optional<String> endNumbered(Set<Long> numbers) throws IOException, InterruptedException {
    return numbers.isEmpty() ? Optional.empty() : end(() -> JobProcesses.numbered(numbers));
  }

  /** Ends a child of the worker's at once, with all that descends from it. */
  void destroy(Process process) throws IOException, InterruptedException {
    if (process.isAlive()) {
      signal(
          Stream.concat(Stream.of(process.toHandle()), process.descendants())
              .map(ProcessHandle::pid)
              .collect(Collectors.toSet()),
          true);
    }
  }

  /** Names processes for a warning. */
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

  /** Parents mostly come first, so a script is told before it can act on the death of its child. */
  void signal(Set<Long> pids, boolean byForce) throws IOException, InterruptedException {
    for (OsAccount account : accounts.ownersOf(pids)) {
      account.signal(byForce ? "KILL" : "TERM", pids);
    }
    pids.stream()
        .sorted()
        .flatMap(pid -> ProcessHandle.of(pid).stream())
        .forEach(byForce ? ProcessHandle::destroyForcibly : ProcessHandle::destroy);
  }
}

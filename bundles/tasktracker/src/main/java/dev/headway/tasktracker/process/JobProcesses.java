package dev.headway.tasktracker.process;

import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.Marks;
import dev.headway.tasktracker.os.OsAccount;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the processes of one attempt. Each trail catches what the others miss: the number marks
 * daemons that cleared their environment, the variable marks those of a Headway inside the job, the
 * session has orphans where neither can be read, and descent from the supervisor, a subreaper, has
 * the rest.
 */
final class JobProcesses {
  private final AttemptFiles files;
  private final Marks.Mark mark;
  private final Optional<OsAccount> account;

  /** Start times by pid. A process stays ours when the death of its parent breaks its trail. */
  private final Map<Long, Long> seen = new HashMap<>();

  JobProcesses(AttemptFiles files, Marks.Mark mark, Optional<OsAccount> account) {
    this.files = files;
    this.mark = mark;
    this.account = account;
  }

  /** Those that bear one of the numbers, and all that descend from them. */
  static Set<Long> numbered(Set<Long> numbers) throws IOException {
    return pidsOf(
        ProcessTable.read().withDescendants(process -> numbers.contains(process.mark())).stream());
  }

  /**
   * All that the attempt started.
   *
   * @param recent the claim, if its pids are known to be fresh, and not from before a reboot
   */
  Set<Long> all(Optional<Claim> recent) throws IOException, InterruptedException {
    Optional<ProcessHandle> supervisor =
        recent.isPresent() ? recent.get().supervisor(files) : Optional.empty();
    if (!ProcessTable.isAvailable()) {
      return supervisor.stream()
          .flatMap(ProcessHandle::descendants)
          .map(ProcessHandle::pid)
          .collect(Collectors.toSet());
    }
    Set<Long> marked =
        account.isPresent() ? account.get().processesWith(mark.variable()) : Set.of();
    ProcessTable table = ProcessTable.read();
    long parent = supervisor.map(ProcessHandle::pid).orElse(-1L);
    Predicate<ProcessTable.Entry> inSession =
        recent.map(claim -> inSessions(claim, table)).orElse(process -> false);
    Set<ProcessTable.Entry> found =
        table.withDescendants(
            process ->
                Objects.equals(seen.get(process.pid()), process.startTime())
                    || marked.contains(process.pid())
                    || isMarked(process)
                    || inSession.test(process)
                    || (process.parent() == parent && !process.isCopier() && !process.isShared()));
    found.forEach(process -> seen.put(process.pid(), process.startTime()));
    return pidsOf(found.stream());
  }

  /**
   * What a job left running by accident. As when a terminal closes, a process that used {@code
   * nohup} or {@code setsid} has asked to live on.
   */
  Set<Long> leftovers(Claim claim) throws IOException {
    ProcessTable table = ProcessTable.read();
    return pidsOf(
        table.byPid().values().stream()
            .filter(process -> !process.ignoresHangUp())
            .filter(inSessions(claim, table)));
  }

  /** Its other children are daemons, where it is a subreaper. */
  Stream<ProcessHandle> copiersOf(ProcessHandle supervisor) throws IOException {
    if (!ProcessTable.isAvailable()) {
      return supervisor.descendants();
    }
    return copiersIn(ProcessTable.read(), supervisor)
        .flatMap(process -> ProcessHandle.of(process.pid()).stream());
  }

  /** If it and its copier both only wait, all that was written to the pipe so far is copied. */
  boolean isCopying(ProcessHandle supervisor) throws IOException {
    ProcessTable table = ProcessTable.read();
    return !Stream.concat(
            Stream.ofNullable(table.byPid().get(supervisor.pid())), copiersIn(table, supervisor))
        .allMatch(ProcessTable.Entry::isWaiting);
  }

  private static Stream<ProcessTable.Entry> copiersIn(
      ProcessTable table, ProcessHandle supervisor) {
    return table
        .withDescendants(process -> process.parent() == supervisor.pid() && process.isCopier())
        .stream();
  }

  private Predicate<ProcessTable.Entry> inSessions(Claim claim, ProcessTable table) {
    if (files.isSplit()) {
      // The job could name any session there, so the claim only chooses among its own processes.
      return process -> isMarked(process) && claim.sessions().contains(process.innerSession());
    }
    // A session whose leader is a stranger has a number that was free, and has been reused.
    Set<Long> sessions =
        claim.sessions().stream()
            .filter(
                session -> {
                  ProcessTable.Entry leader = table.byPid().get(session);
                  return leader == null
                      || leader.parent() == claim.supervisorPid()
                      || isMarked(leader);
                })
            .collect(Collectors.toSet());
    return process -> sessions.contains(process.session());
  }

  private boolean isMarked(ProcessTable.Entry process) {
    return process.mark() == mark.number() || process.hasVariable(mark.variable());
  }

  private static Set<Long> pidsOf(Stream<ProcessTable.Entry> processes) {
    return processes
        .filter(process -> !process.isSubreaper())
        .map(ProcessTable.Entry::pid)
        .collect(Collectors.toSet());
  }
}

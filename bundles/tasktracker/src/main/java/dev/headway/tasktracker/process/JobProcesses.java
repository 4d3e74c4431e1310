package dev.headway.tasktracker.process;

import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.ProcessMarkers;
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
 * Finds the processes of one attempt. It uses four methods, because each finds processes that the
 * others miss. The marker number finds daemons that have cleared their environment. The marker
 * variable finds the jobs of a Headway that runs inside the job. The session id finds orphans whose
 * markers cannot be read. Descent from the supervisor, which is a subreaper, finds the rest.
 */
final class JobProcesses {
  private final AttemptFiles files;
  private final ProcessMarkers.Marker marker;
  private final Optional<OsAccount> account;

  /**
   * The start times of the processes found so far, by pid. A process still belongs to the attempt
   * after the death of its parent has removed the evidence.
   */
  private final Map<Long, Long> seen = new HashMap<>();

  JobProcesses(AttemptFiles files, ProcessMarkers.Marker marker, Optional<OsAccount> account) {
    this.files = files;
    this.marker = marker;
    this.account = account;
  }

  /** Returns the processes that have one of the marker numbers, and all their descendants. */
  static Set<Long> withMarkerNumbers(Set<Long> numbers) throws IOException {
    return pidsOf(
        ProcessTable.read()
            .withDescendants(process -> numbers.contains(process.markerNumber()))
            .stream());
  }

  /**
   * Returns all the live processes that the attempt started.
   *
   * @param recent the claim, if its pids are known not to be from before a reboot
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
        account.isPresent() ? account.get().processesWith(marker.variable()) : Set.of();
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
   * Returns the processes that a job left running by accident. As when a terminal closes, a process
   * that used {@code nohup} or {@code setsid} is assumed to be meant to keep running.
   */
  Set<Long> leftovers(Claim claim) throws IOException {
    ProcessTable table = ProcessTable.read();
    return pidsOf(
        table.byPid().values().stream()
            .filter(process -> !process.ignoresHangUp())
            .filter(inSessions(claim, table)));
  }

  /**
   * Returns the processes that copy a supervisor's output. If the supervisor is a subreaper, its
   * other children are daemons that jobs left.
   */
  Stream<ProcessHandle> copiersOf(ProcessHandle supervisor) throws IOException {
    if (!ProcessTable.isAvailable()) {
      return supervisor.descendants();
    }
    return copiersIn(ProcessTable.read(), supervisor)
        .flatMap(process -> ProcessHandle.of(process.pid()).stream());
  }

  /**
   * Returns whether the supervisor or its copier is busy. If both are waiting, everything written
   * to the pipe so far has been copied.
   */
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
    if (files.hasSharedFolder()) {
      // A confined job could write any session id to the claim, so the claim only selects among
      // processes that have the attempt's marker.
      return process -> isMarked(process) && claim.sessions().contains(process.innerSession());
    }
    // If a session's leader is an unrelated process, the id was freed and has been reused.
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
    return process.markerNumber() == marker.number() || process.hasVariable(marker.variable());
  }

  private static Set<Long> pidsOf(Stream<ProcessTable.Entry> processes) {
    return processes
        .filter(process -> !process.isSubreaper())
        .map(ProcessTable.Entry::pid)
        .collect(Collectors.toSet());
  }
}

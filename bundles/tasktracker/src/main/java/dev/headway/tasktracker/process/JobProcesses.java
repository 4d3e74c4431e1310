package dev.headway.tasktracker.process;

import dev.headway.tasktracker.account.Account;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the processes of one attempt. Each of three trails catches what the others miss: the
 * session has orphans, descent has those that left the session and cleared their environment, and
 * the marker has daemons that left both.
 */
final class JobProcesses {
  private final String marker;
  private final Optional<Account> account;

  /** Start times by pid. A process stays ours when the death of its parent breaks its trail. */
  private final Map<Long, Long> seen = new HashMap<>();

  JobProcesses(String marker, Optional<Account> account) {
    this.account = account;
    this.marker = marker;
  }

  /**
   * All that the attempt started.
   *
   * @param recent whether the claim's pids are known to be fresh, and not from before a reboot
   */
  Set<Long> all(Claim claim, boolean recent) throws IOException, InterruptedException {
    Optional<ProcessHandle> supervisor = claim.supervisor();
    if (!ProcessTable.isAvailable()) {
      return supervisor.stream()
          .flatMap(ProcessHandle::descendants)
          .map(ProcessHandle::pid)
          .collect(Collectors.toSet());
    }
    Set<Long> marked = account.isPresent() ? account.get().processesWith(marker) : Set.of();
    ProcessTable table = ProcessTable.read();
    Set<Long> sessions = recent ? sessions(claim, table) : Set.of();
    Set<ProcessTable.Entry> found =
        table.withDescendants(
            process ->
                sessions.contains(process.session())
                    || Objects.equals(seen.get(process.pid()), process.startTime())
                    || marked.contains(process.pid())
                    || process.hasVariable(marker));
    found.forEach(process -> seen.put(process.pid(), process.startTime()));
    return found.stream().map(ProcessTable.Entry::pid).collect(Collectors.toSet());
  }

  /**
   * What a job left running by accident. As when a terminal closes, a process that used {@code
   * nohup} or {@code setsid} has asked to live on.
   */
  Set<Long> leftovers(Claim claim) throws IOException {
    if (!ProcessTable.isAvailable()) {
      return Set.of();
    }
    ProcessTable table = ProcessTable.read();
    Set<Long> sessions = sessions(claim, table);
    return table.byPid().values().stream()
        .filter(process -> sessions.contains(process.session()) && !process.ignoresHangUp())
        .map(ProcessTable.Entry::pid)
        .collect(Collectors.toSet());
  }

  /** A session whose leader is a stranger has a number that was free, and has been reused. */
  private Set<Long> sessions(Claim claim, ProcessTable table) {
    return claim.sessions().stream()
        .filter(
            session -> {
              ProcessTable.Entry leader = table.byPid().get(session);
              if (leader == null) {
                return true;
              }
              return leader.parent() == claim.supervisorPid() || leader.hasVariable(marker);
            })
        .collect(Collectors.toSet());
  }
}

package dev.headway.tasktracker.process;

import dev.headway.core.Settings;
import dev.headway.core.project.Property;
import dev.headway.internal.io.Hashes;
import dev.headway.internal.settings.WorkerSettings;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.TaskAssignment;
import dev.headway.tasktracker.files.ProjectFolder;
import dev.headway.tasktracker.files.WarmFolder;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.ConfinementScope;
import dev.headway.tasktracker.launch.ProcessMarkers;
import dev.headway.tasktracker.os.OsAccount;
import dev.headway.tasktracker.os.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The processes that job types keep running between attempts, such as warm JVMs. This class says
 * where they keep their files and which attempts may share one, and ends idle ones when their
 * memory is needed.
 *
 * <p>Such a process is in a session whose leader has the marker {@link ProcessMarkers#SHARED} and
 * names its folder on its command line. It has that marker too while it is idle. The leader takes
 * SIGTERM as a request to end the session if it is idle.
 */
public final class WarmProcesses implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WarmProcesses.class);
  private static final String FOLDER = "warm";
  private static final String IN_RUN = ".headway-warm-";

  /** The process table is not read when no warm process has been seen or asked for in this long. */
  private static final Duration MAX_UNSEEN = Duration.ofHours(1);

  private static final Duration END_TIMEOUT = Duration.ofSeconds(5);

  /** The variables that differ from run to run, which a warm process must take from each job. */
  private static final Pattern OF_ONE_JOB =
      Pattern.compile("HEADWAY_(?:(?:LOGICAL|INTERVAL)_[A-Z]+|ITEM)");

  private record Session(long leader, long idleBytes) {}

  private final LocalLauncher launcher;
  private final long memory;
  private final long maxIdleBytes;
  private final Executor background;
  private final AtomicLong reserved = new AtomicLong();
  private final AtomicBoolean isSweeping = new AtomicBoolean();
  private volatile long lastSeen = System.nanoTime() - MAX_UNSEEN.toNanos();

  /** {@code memory} is what the worker's jobs may reserve in total. */
  public WarmProcesses(LocalLauncher launcher, Settings settings, long memory, Executor background)
      throws IOException {
    this.launcher = launcher;
    this.memory = memory;
    this.maxIdleBytes = WorkerSettings.WARM_MEMORY.from(settings).orElse(memory / 4);
    this.background = background;
    deleteUnusedFolders();
  }

  /** After a restart of the machine, no session has been able to delete its own folder. */
  private void deleteUnusedFolders() throws IOException {
    List<Path> roots =
        Stream.concat(
                Stream.of(launcher.worker),
                ProjectFolder.all(launcher.worker).stream().map(ProjectFolder::shared))
            .map(parent -> parent.resolve(FOLDER))
            .filter(root -> Files.exists(root, LinkOption.NOFOLLOW_LINKS))
            .toList();
    if (roots.isEmpty()) {
      return;
    }
    lastSeen = System.nanoTime();
    List<String> commands =
        ProcessTable.read().byPid().values().stream().map(ProcessTable.Entry::commandLine).toList();
    for (Path root : roots) {
      if (commands.stream().noneMatch(command -> command.contains(root + "/"))) {
        try {
          launcher.accounts.erase(root);
        } catch (IOException e) {
          LOG.warn("{} could not be deleted: {}", root, e.toString());
        }
      }
    }
  }

  /**
   * Returns the folder for the warm processes of an attempt. Confined jobs can write to the
   * project's shared folder, so a trusted job gets a different one, and never reuses their
   * processes. Another account can write only in the run's directory.
   */
  public WarmFolder folderOf(
      Action.Launch launch, AttemptFiles files, Path runDirectory, Optional<OsAccount> account) {
    lastSeen = System.nanoTime();
    boolean isInRun = launcher.accounts.areInUse();
    Path base = isInRun ? runDirectory : files.hasSharedFolder() ? files.shared() : launcher.worker;
    String root = isInRun ? IN_RUN + account.map(OsAccount::name).orElse("") : FOLDER;
    return new WarmFolder(base, base.resolve(root).resolve(shortHash(tenantOf(launch))));
  }

  private static String tenantOf(Action.Launch launch) {
    Property user = launch.properties().get("azkaban.flow.submituser");
    TaskAssignment task = launch.assignment();
    return task != null
        ? task.tenant()
        : launch.project() + "/" + (user == null ? "" : user.value());
  }

  /**
   * Returns whether an attempt's processes can serve later attempts. Where accounts are in use, a
   * job of the worker's own account is confined to the files of its own attempt.
   */
  public boolean canServe(Action.Launch launch, Optional<OsAccount> account) {
    return maxIdleBytes > 0
        && ProcessTable.isAvailable()
        && !launcher.platform.inNewSession().isEmpty()
        && !(launcher.accounts.areInUse() && account.isEmpty() && launcher.confines(launch));
  }

  /**
   * Returns a hash of what a process inherits from an attempt with this scope and these variables.
   */
  public String keyOf(Optional<ConfinementScope> scope, Map<String, String> variables) {
    Map<String, String> environment = new TreeMap<>(System.getenv());
    Platform.sanitiseEnvironment(environment);
    environment.putAll(variables);
    environment.keySet().removeIf(OF_ONE_JOB.asMatchPredicate());
    List<String> parts = new ArrayList<>();
    environment.forEach((name, value) -> parts.add(name + "=" + value));
    if (scope.isPresent() && launcher.confinesSupervisors()) {
      parts.addAll(launcher.supervisors.confinementOf(scope.get()).arguments());
    }
    return shortHash(String.join("\0", parts));
  }

  /** The hash is short because it becomes part of a path, whose length is limited. */
  private static String shortHash(String text) {
    return Hashes.of(text).substring(0, 16);
  }

  /**
   * Ends idle processes until the memory that an attempt has reserved is free. Returns the action
   * that releases the reservation.
   */
  public Runnable reserve(long bytes) throws IOException, InterruptedException {
    if (bytes > 0) {
      endIdleAbove(memory - reserved.get() - bytes);
      reserved.addAndGet(bytes);
    }
    return () -> reserved.addAndGet(-bytes);
  }

  /** Ends, in the background, the idle processes that are over the limit. */
  public void sweep() {
    if (mayExist() && !isSweeping.getAndSet(true)) {
      background.execute(
          () -> {
            try {
              endIdleAbove(Math.min(maxIdleBytes, memory - reserved.get()));
            } catch (IOException e) {
              LOG.warn("The idle engines could not be listed: {}", e.toString());
            } catch (InterruptedException e) {
              Thread.currentThread().interrupt();
            } finally {
              isSweeping.set(false);
            }
          });
    }
  }

  private boolean mayExist() {
    return System.nanoTime() - lastSeen < MAX_UNSEEN.toNanos();
  }

  /** Ends the oldest idle sessions until the rest fit, and waits for them. */
  private void endIdleAbove(long limit) throws IOException, InterruptedException {
    List<Session> sessions = mayExist() ? idleSessions() : List.of();
    long total = sessions.stream().mapToLong(Session::idleBytes).sum();
    Set<Long> leaders = new HashSet<>();
    for (Session session : sessions) {
      if (total > limit) {
        leaders.add(session.leader());
        total -= session.idleBytes();
      }
    }
    long deadline = System.nanoTime() + END_TIMEOUT.toNanos();
    // The signal is repeated, because a session ignores it just before it becomes idle.
    while (!leaders.isEmpty() && System.nanoTime() - deadline < 0) {
      launcher.killer.signal(leaders, false);
      Thread.sleep(20);
      leaders.retainAll(idleSessions().stream().map(Session::leader).toList());
    }
  }

  private List<Session> idleSessions() throws IOException {
    Collection<ProcessTable.Entry> processes = ProcessTable.read().byPid().values();
    List<Session> idle = new ArrayList<>();
    for (ProcessTable.Entry leader :
        processes.stream()
            .filter(this::leadsWarmSession)
            .sorted(Comparator.comparingLong(ProcessTable.Entry::startTime))
            .toList()) {
      lastSeen = System.nanoTime();
      List<ProcessTable.Entry> members =
          processes.stream().filter(process -> process.session() == leader.pid()).toList();
      if (members.stream()
          .anyMatch(process -> process.parent() == leader.pid() && process.isShared())) {
        idle.add(
            new Session(
                leader.pid(), members.stream().mapToLong(ProcessTable.Entry::residentBytes).sum()));
      }
    }
    return idle;
  }

  private boolean leadsWarmSession(ProcessTable.Entry process) {
    return process.pid() == process.session()
        && process.markerNumber() == ProcessMarkers.SHARED
        && process.commandLine().contains("\0" + launcher.worker + "/");
  }

  /** Ends all the idle processes. A busy one finishes its job, and then times out or is reused. */
  @Override
  public void close() throws IOException {
    try {
      endIdleAbove(-1);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

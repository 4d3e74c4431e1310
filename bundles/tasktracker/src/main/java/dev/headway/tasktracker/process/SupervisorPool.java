package dev.headway.tasktracker.process;

import dev.headway.tasktracker.confinement.CommandPrefix;
import dev.headway.tasktracker.confinement.Confiner;
import dev.headway.tasktracker.files.BundledScripts;
import dev.headway.tasktracker.files.ProjectFolder;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.ConfinementScope;
import dev.headway.tasktracker.os.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Starts supervisors, and keeps the idle ones for reuse. The number of idle ones is limited to a
 * small multiple of the worker's slots.
 */
final class SupervisorPool implements AutoCloseable {
  private static final FileAttribute<?> OWNER_ONLY =
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

  /**
   * How long a confined supervisor is reused. Its rules were computed when it started and become
   * stale: for example, a file that is replaced from outside loses its mount.
   */
  private static final Duration MAX_CONFINED_AGE = Duration.ofMinutes(1);

  /**
   * Identifies the attempts that a supervisor can serve.
   *
   * @param scope the confinement of the supervisor and its jobs, or empty if they are not confined
   */
  record Key(Path folder, Path shared, Optional<ConfinementScope> scope) {}

  private final Path worker;
  private final Path script;
  private final Path copier;
  private final Path folders;
  private final CommandPrefix unconfined;
  private final Confiner confiner;
  private final long logLimit;
  private final int maxIdle;

  /** The idle supervisors, with the most recently used first. */
  private final Deque<Supervisor> idle = new ArrayDeque<>();

  /** The keys for which a supervisor has been started and may still be usable. */
  private final Set<Key> warm = ConcurrentHashMap.newKeySet();

  private boolean closed;

  SupervisorPool(Path worker, Platform platform, Confiner confiner, long logLimit, int slots)
      throws IOException {
    this.worker = worker;
    this.unconfined =
        CommandPrefix.of(confiner.unconfinedSupervisor().orElseGet(platform::detachPrefix));
    this.confiner = confiner;
    this.logLimit = logLimit;
    // More supervisors than slots are needed, because one stays in use until its attempt's outcome
    // is stored, and by then the next attempt has started.
    this.maxIdle = 3 * Math.min(slots, 10_000);
    this.folders = Files.createDirectories(worker.resolve("supervisors"), OWNER_ONLY);
    SupervisorFolder.sweep(folders);
    this.script = BundledScripts.install(SupervisorPool.class, worker.resolve("supervisor.sh"));
    this.copier = BundledScripts.install(SupervisorPool.class, worker.resolve("copier.sh"));
  }

  /**
   * Starts a supervisor in advance, so that the first job does not wait for one. Does nothing if
   * one with this key has been started.
   */
  void warmUp(Key key) throws IOException {
    if (warm.add(key)) {
      keep(start(key));
    }
  }

  Supervisor take(Key key) throws IOException {
    synchronized (this) {
      for (Iterator<Supervisor> each = idle.iterator(); each.hasNext(); ) {
        Supervisor supervisor = each.next();
        if (supervisor.key().equals(key)) {
          each.remove();
          if (supervisor.canServe()) {
            return supervisor;
          }
          supervisor.shutDown();
        }
      }
    }
    return start(key);
  }

  void release(Supervisor supervisor, AttemptFiles last) {
    if (supervisor.reclaimOutput(last)) {
      keep(supervisor);
    } else {
      supervisor.shutDown();
    }
  }

  private synchronized void keep(Supervisor supervisor) {
    if (closed || isStale(supervisor)) {
      supervisor.shutDown();
      return;
    }
    idle.push(supervisor);
    if (idle.size() > maxIdle) {
      idle.removeLast().shutDown();
    }
  }

  private static boolean isStale(Supervisor supervisor) {
    return supervisor.key().scope().isPresent()
        && supervisor.age().compareTo(MAX_CONFINED_AGE) >= 0;
  }

  private synchronized void expire(Supervisor supervisor) {
    warm.remove(supervisor.key());
    if (idle.remove(supervisor)) {
      supervisor.shutDown();
    }
  }

  private Supervisor start(Key key) throws IOException {
    SupervisorFolder folder =
        new SupervisorFolder(Files.createDirectory(folders.resolve(UUID.randomUUID().toString())));
    CommandPrefix prefix =
        key.scope().map(scope -> prefixFor(scope, Optional.of(folder.path()))).orElse(unconfined);
    List<String> command = new ArrayList<>(prefix.arguments());
    Stream.of(
            "/bin/sh",
            script,
            folder.token(),
            key.folder(),
            folder.path(),
            "./" + key.folder().relativize(key.shared()),
            logLimit)
        .map(Object::toString)
        .forEach(command::add);
    ProcessBuilder builder = new ProcessBuilder(command).directory(key.folder().toFile());
    Platform.sanitiseEnvironment(builder.environment());
    Supervisor supervisor = new Supervisor(builder, key, prefix, folder);
    warm.add(key);
    if (key.scope().isPresent()) {
      CompletableFuture.delayedExecutor(
              MAX_CONFINED_AGE.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
          .execute(() -> expire(supervisor));
    }
    return supervisor;
  }

  /** Returns the confinement that a new supervisor would get, apart from its own folder. */
  CommandPrefix confinementOf(ConfinementScope scope) {
    return prefixFor(scope, Optional.empty());
  }

  private CommandPrefix prefixFor(ConfinementScope scope, Optional<Path> ownFolder) {
    ProjectFolder project = ProjectFolder.of(worker, scope.project());
    return confiner.prefixFor(
        project,
        scope.access(),
        WorkerFileAccess.ofProject(project).with(List.of(script, copier), List.of()),
        ownFolder);
  }

  @Override
  public synchronized void close() {
    closed = true;
    idle.forEach(Supervisor::shutDown);
    idle.clear();
  }
}

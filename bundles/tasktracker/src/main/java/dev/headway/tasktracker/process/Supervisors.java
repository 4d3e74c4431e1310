package dev.headway.tasktracker.process;

import dev.headway.tasktracker.confinement.Confiner;
import dev.headway.tasktracker.confinement.Wrapper;
import dev.headway.tasktracker.files.ProjectFolder;
import dev.headway.tasktracker.files.Resource;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.Scope;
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
final class Supervisors implements AutoCloseable {
  private static final FileAttribute<?> OWNER_ONLY =
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

  /**
   * How long a confined supervisor is reused. Its rules were computed when it started and become
   * stale: for example, a file that is replaced from outside loses its mount.
   */
  private static final Duration LONGEST_CONFINED_USE = Duration.ofMinutes(1);

  /**
   * Identifies the attempts that a supervisor can serve.
   *
   * @param scope the confinement of the supervisor and its jobs, or empty if they are not confined
   */
  record Kind(Path folder, Path shared, Optional<Scope> scope) {}

  private final Path worker;
  private final Path script;
  private final Path copier;
  private final Path folders;
  private final Wrapper unconfined;
  private final Confiner confiner;
  private final long logLimit;
  private final int mostIdle;

  /** The idle supervisors, with the most recently used first. */
  private final Deque<Supervisor> idle = new ArrayDeque<>();

  /** The keys for which a supervisor has been started and may still be usable. */
  private final Set<Kind> warm = ConcurrentHashMap.newKeySet();

  private boolean closed;

  Supervisors(Path worker, Platform platform, Confiner confiner, long logLimit, int slots)
      throws IOException {
    this.worker = worker;
    this.unconfined = Wrapper.of(confiner.unconfinedSupervisor().orElseGet(platform::detached));
    this.confiner = confiner;
    this.logLimit = logLimit;
    // More supervisors than slots are needed, because one stays in use until its attempt's outcome
    // is stored, and by then the next attempt has started.
    this.mostIdle = 3 * Math.min(slots, 10_000);
    this.folders = Files.createDirectories(worker.resolve("supervisors"), OWNER_ONLY);
    SupervisorFolder.sweep(folders);
    this.script = Resource.install(Supervisors.class, worker.resolve("supervisor.sh"));
    this.copier = Resource.install(Supervisors.class, worker.resolve("copier.sh"));
  }

  /**
   * Starts a supervisor in advance, so that the first job does not wait for one. Does nothing if
   * one with this key has been started.
   */
  void warmUp(Kind kind) throws IOException {
    if (warm.add(kind)) {
      keep(start(kind));
    }
  }

  Supervisor take(Kind kind) throws IOException {
    synchronized (this) {
      for (Iterator<Supervisor> each = idle.iterator(); each.hasNext(); ) {
        Supervisor supervisor = each.next();
        if (supervisor.kind().equals(kind)) {
          each.remove();
          if (supervisor.canServe()) {
            return supervisor;
          }
          supervisor.dismiss();
        }
      }
    }
    return start(kind);
  }

  void giveBack(Supervisor supervisor, AttemptFiles last) {
    if (supervisor.reclaimOutput(last)) {
      keep(supervisor);
    } else {
      supervisor.dismiss();
    }
  }

  private synchronized void keep(Supervisor supervisor) {
    if (closed || isStale(supervisor)) {
      supervisor.dismiss();
      return;
    }
    idle.push(supervisor);
    if (idle.size() > mostIdle) {
      idle.removeLast().dismiss();
    }
  }

  private static boolean isStale(Supervisor supervisor) {
    return supervisor.kind().scope().isPresent()
        && supervisor.age().compareTo(LONGEST_CONFINED_USE) >= 0;
  }

  private synchronized void expire(Supervisor supervisor) {
    warm.remove(supervisor.kind());
    if (idle.remove(supervisor)) {
      supervisor.dismiss();
    }
  }

  private Supervisor start(Kind kind) throws IOException {
    SupervisorFolder folder =
        new SupervisorFolder(Files.createDirectory(folders.resolve(UUID.randomUUID().toString())));
    Wrapper wrapper = kind.scope().map(scope -> wrapper(scope, folder)).orElse(unconfined);
    List<String> command = new ArrayList<>(wrapper.words());
    Stream.of(
            "/bin/sh",
            script,
            folder.token(),
            kind.folder(),
            folder.path(),
            "./" + kind.folder().relativize(kind.shared()),
            logLimit)
        .map(Object::toString)
        .forEach(command::add);
    ProcessBuilder builder = new ProcessBuilder(command).directory(kind.folder().toFile());
    Platform.makeFitForJobs(builder.environment());
    Supervisor supervisor = new Supervisor(builder, kind, wrapper, folder);
    warm.add(kind);
    if (kind.scope().isPresent()) {
      CompletableFuture.delayedExecutor(
              LONGEST_CONFINED_USE.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
          .execute(() -> expire(supervisor));
    }
    return supervisor;
  }

  private Wrapper wrapper(Scope scope, SupervisorFolder folder) {
    ProjectFolder project = ProjectFolder.of(worker, scope.project());
    return confiner.wrapper(
        project,
        scope.access(),
        OwnFiles.ofProject(project).with(List.of(script, copier), List.of()),
        Optional.of(folder.path()));
  }

  @Override
  public synchronized void close() {
    closed = true;
    idle.forEach(Supervisor::dismiss);
    idle.clear();
  }
}

package dev.headway.tasktracker.process;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;

/** Starts supervisors, and keeps the idle ones. There are never many more than there are slots. */
public final class Supervisors implements AutoCloseable {
  private static final FileAttribute<?> OWNER_ONLY =
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

  private final Path script;
  private final Path attempts;
  private final Path folders;
  private final Platform platform;
  private final Deque<Supervisor> idle = new ArrayDeque<>();
  private boolean closed;

  public Supervisors(Path attempts, Platform platform) throws IOException {
    this.attempts = attempts;
    this.platform = platform;
    this.folders = Files.createDirectories(attempts.resolveSibling("supervisors"), OWNER_ONLY);
    SupervisorFolder.sweep(folders);
    this.script = attempts.resolveSibling("supervisor.sh");
    // This makes a new file, so supervisors from an earlier start keep reading the old one.
    try (InputStream source =
        requireNonNull(Supervisors.class.getResourceAsStream("supervisor.sh"))) {
      Files.copy(source, script, StandardCopyOption.REPLACE_EXISTING);
    }
  }

  /** Starts one now, so that the first job does not wait for it. */
  public void warmUp() throws IOException {
    keep(start());
  }

  Supervisor take() throws IOException {
    synchronized (this) {
      while (!idle.isEmpty()) {
        Supervisor supervisor = idle.pop();
        if (!supervisor.isGone()) {
          return supervisor;
        }
      }
    }
    return start();
  }

  void giveBack(Supervisor supervisor, AttemptFiles last) {
    if (supervisor.reclaimOutput(last)) {
      keep(supervisor);
    } else {
      supervisor.dismiss();
    }
  }

  private synchronized void keep(Supervisor supervisor) {
    if (closed) {
      supervisor.dismiss();
    } else {
      idle.push(supervisor);
    }
  }

  private Supervisor start() throws IOException {
    SupervisorFolder folder =
        new SupervisorFolder(Files.createDirectory(folders.resolve(UUID.randomUUID().toString())));
    List<String> command = new ArrayList<>(platform.inNewSession());
    command.addAll(platform.withDefaultSignals());
    command.addAll(
        List.of(
            "/bin/sh",
            script.toString(),
            folder.token(),
            attempts.toString(),
            folder.path().toString()));
    ProcessBuilder builder = new ProcessBuilder(command).directory(attempts.toFile());
    Platform.makeFitForJobs(builder.environment());
    return new Supervisor(builder, folder);
  }

  @Override
  public synchronized void close() {
    closed = true;
    idle.forEach(Supervisor::dismiss);
    idle.clear();
  }
}

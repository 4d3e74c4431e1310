package dev.headway.tasktracker.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.internal.worker.AttemptId;
import dev.headway.tasktracker.confinement.Confiner;
import dev.headway.tasktracker.confinement.Wrapper;
import dev.headway.tasktracker.launch.AttemptFiles;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A shell in a session of its own that runs {@code supervisor.sh}. It is started ahead of need and
 * used many times, because starting a process from the JVM costs several times what a shell's fork
 * does.
 */
final class Supervisor {
  /** A process may still be freeing the space behind a large one. */
  private static final long LARGEST_REUSED_OUTPUT = 8 << 20;

  /** The longest line that a supervisor has to say. A job can write to the same pipe. */
  private static final int LONGEST_LINE = 1000;

  private final Supervisors.Kind kind;
  private final Wrapper wrapper;
  private final long startTime = System.nanoTime();
  private final SupervisorFolder folder;
  private final Process process;
  private volatile CompletableFuture<Boolean> done = CompletableFuture.completedFuture(true);
  private volatile boolean gone;
  private volatile Optional<String> refusal = Optional.empty();

  Supervisor(
      ProcessBuilder command, Supervisors.Kind kind, Wrapper wrapper, SupervisorFolder folder)
      throws IOException {
    this.kind = kind;
    this.wrapper = wrapper;
    this.folder = folder;
    this.process =
        command.redirectError(ProcessBuilder.Redirect.appendTo(folder.output().toFile())).start();
    Thread listener = new Thread(this::listen, "supervisor-" + process.pid());
    listener.setDaemon(true);
    listener.start();
  }

  /**
   * False if the attempt has a file already: from its set-up, or from an earlier worker's
   * supervisor.
   */
  boolean lendOutput(AttemptFiles files) {
    File output = files.output().toFile();
    return !output.exists() && folder.output().toFile().renameTo(output);
  }

  /** Empties the file that was lent, and says whether the supervisor has it again. */
  boolean reclaimOutput(AttemptFiles files) {
    if (files.output().toFile().length() > LARGEST_REUSED_OUTPUT) {
      return false;
    }
    try (FileChannel output = AttemptFiles.openShared(files.output())) {
      output.truncate(0);
      return files.output().toFile().renameTo(folder.output().toFile());
    } catch (IOException e) {
      return false;
    }
  }

  /** Completes when the supervisor has done with the attempt: true if it is ready for another. */
  CompletableFuture<Boolean> run(AttemptId attempt) {
    CompletableFuture<Boolean> result = new CompletableFuture<>();
    done = result;
    try {
      process.getOutputStream().write((attempt + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      gone = true;
    }
    if (gone) {
      result.complete(false);
    }
    return result;
  }

  private void listen() {
    try (BufferedReader said = process.inputReader(UTF_8)) {
      StringBuilder line = new StringBuilder();
      for (int next = said.read(); next >= 0; next = said.read()) {
        if (next == '\n') {
          hear(line.toString());
          line.setLength(0);
        } else if (line.length() < LONGEST_LINE) {
          line.append((char) next);
        }
      }
    } catch (IOException e) {
      // A broken pipe means the same as its end.
    }
    gone = true;
    done.complete(false);
    folder.erase();
  }

  private void hear(String line) {
    if (line.startsWith(Confiner.FAILURE)) {
      refusal = Optional.of(line.substring(Confiner.FAILURE.length()));
    } else {
      done.complete(true);
    }
  }

  /** Why it could not be confined, if that is why it is gone. */
  Optional<String> refusal() {
    return refusal;
  }

  Supervisors.Kind kind() {
    return kind;
  }

  Duration age() {
    return Duration.ofNanos(System.nanoTime() - startTime);
  }

  boolean made(Claim claim) {
    return claim.token().equals(folder.token());
  }

  boolean canServe() {
    return !gone && wrapper.isCurrent();
  }

  /** Lets it exit once it has finished what it is doing. */
  void dismiss() {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      // It has exited already.
    }
  }
}

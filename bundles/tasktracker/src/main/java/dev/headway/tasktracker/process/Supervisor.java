package dev.headway.tasktracker.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.internal.worker.AttemptId;
import dev.headway.tasktracker.confinement.CommandPrefix;
import dev.headway.tasktracker.confinement.Confiner;
import dev.headway.tasktracker.launch.AttemptFiles;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A shell that runs {@code supervisor.sh} in its own session. Supervisors are started in advance
 * and reused, because starting a process from the JVM takes several times as long as a shell's
 * fork.
 */
final class Supervisor {
  /** A larger output file is not reused, because a process may still be freeing space in it. */
  private static final long MAX_REUSED_OUTPUT_BYTES = 8 << 20;

  /**
   * The limit on a line that is read from the supervisor. It is needed because a job can write to
   * the same pipe.
   */
  private static final int MAX_LINE = 1000;

  private final SupervisorPool.Key key;
  private final CommandPrefix prefix;
  private final long startTime = System.nanoTime();
  private final SupervisorFolder folder;
  private final Process process;
  private volatile CompletableFuture<Boolean> done = CompletableFuture.completedFuture(true);
  private volatile boolean gone;
  private volatile Optional<String> confinementError = Optional.empty();

  Supervisor(
      ProcessBuilder command, SupervisorPool.Key key, CommandPrefix prefix, SupervisorFolder folder)
      throws IOException {
    this.key = key;
    this.prefix = prefix;
    this.folder = folder;
    this.process =
        command.redirectError(ProcessBuilder.Redirect.appendTo(folder.output().toFile())).start();
    Thread listener = new Thread(this::listen, "supervisor-" + process.pid());
    listener.setDaemon(true);
    listener.start();
  }

  /**
   * Renames the supervisor's output file to the attempt's. Returns false if the attempt already has
   * one, from its set-up commands or from an earlier worker process's supervisor.
   */
  boolean lendOutput(AttemptFiles files) {
    File output = files.output().toFile();
    return !output.exists() && folder.output().toFile().renameTo(output);
  }

  /**
   * Empties the attempt's output file and renames it back to the supervisor's. Returns whether that
   * succeeded.
   */
  boolean reclaimOutput(AttemptFiles files) {
    if (files.output().toFile().length() > MAX_REUSED_OUTPUT_BYTES) {
      return false;
    }
    try (FileChannel output = AttemptFiles.openShared(files.output())) {
      output.truncate(0);
      return files.output().toFile().renameTo(folder.output().toFile());
    } catch (IOException e) {
      return false;
    }
  }

  /**
   * Tells the supervisor to run an attempt. The future completes when it has finished, with true if
   * it is ready for another attempt.
   */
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
    try (BufferedReader reader = process.inputReader(UTF_8)) {
      StringBuilder line = new StringBuilder();
      for (int next = reader.read(); next >= 0; next = reader.read()) {
        if (next == '\n') {
          handleLine(line.toString());
          line.setLength(0);
        } else if (line.length() < MAX_LINE) {
          line.append((char) next);
        }
      }
    } catch (IOException e) {
      // A broken pipe is treated as the end of the stream.
    }
    gone = true;
    done.complete(false);
    folder.erase();
  }

  private void handleLine(String line) {
    if (line.startsWith(Confiner.FAILURE_PREFIX)) {
      confinementError = Optional.of(line.substring(Confiner.FAILURE_PREFIX.length()));
    } else {
      done.complete(true);
    }
  }

  /** Returns the error if the supervisor exited because it could not be confined. */
  Optional<String> confinementError() {
    return confinementError;
  }

  SupervisorPool.Key key() {
    return key;
  }

  Duration age() {
    return Duration.ofNanos(System.nanoTime() - startTime);
  }

  boolean ownsClaim(Claim claim) {
    return claim.token().equals(folder.token());
  }

  boolean canServe() {
    return !gone && prefix.isCurrent();
  }

  /** Closes the supervisor's input, so that it exits after its current attempt. */
  void shutDown() {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      // The supervisor has already exited.
    }
  }
}

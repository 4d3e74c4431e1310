package dev.headway.tasktracker.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.worker.AttemptId;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.CompletableFuture;

/**
 * A shell in a session of its own that runs {@code supervisor.sh}. It is started ahead of need and
 * used many times, because starting a process from the JVM costs several times what a shell's fork
 * does.
 */
final class Supervisor {
  /** A process may still be freeing the space behind a large one. */
  private static final long LARGEST_REUSED_OUTPUT = 8 << 20;

  private final SupervisorFolder folder;
  private final Process process;
  private volatile CompletableFuture<Boolean> done = CompletableFuture.completedFuture(true);
  private volatile boolean gone;

  Supervisor(ProcessBuilder command, SupervisorFolder folder) throws IOException {
    this.folder = folder;
    this.process =
        command.redirectError(ProcessBuilder.Redirect.appendTo(folder.output().toFile())).start();
    Thread listener = new Thread(this::listen, "supervisor-" + process.pid());
    listener.setDaemon(true);
    listener.start();
  }

  /**
   * False if the attempt has a file already, which an earlier worker's supervisor may be writing
   * to.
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
    try {
      Files.newOutputStream(files.output(), StandardOpenOption.TRUNCATE_EXISTING).close();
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
    try (BufferedReader names = process.inputReader(UTF_8)) {
      while (names.readLine() != null) {
        done.complete(true);
      }
    } catch (IOException e) {
      // A broken pipe means the same as its end.
    }
    gone = true;
    done.complete(false);
    folder.erase();
  }

  boolean made(Claim claim) {
    return claim.token().equals(folder.token());
  }

  boolean isGone() {
    return gone;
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

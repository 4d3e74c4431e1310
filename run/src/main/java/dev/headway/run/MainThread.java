package dev.headway.run;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** Runs a command on the main thread, and turns Ctrl-C and SIGTERM into an interrupt of it. */
final class MainThread {
  private MainThread() {}

  /** After a signal, the JVM waits for the command to return. */
  static void runAndExit(Callable<Integer> command) {
    CompletableFuture<Integer> exitCode = new CompletableFuture<>();
    Thread main = Thread.currentThread();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  main.interrupt();
                  exitCode.join();
                }));
    try {
      exitCode.complete(command.call());
    } catch (Exception | Error e) {
      System.err.println(
          "headway: "
              + (e instanceof OutOfMemoryError
                  ? "Java ran out of memory. Give it more, as in HEADWAY_JAVA_OPTIONS=-Xmx2g."
                  : e));
      exitCode.complete(1);
    }
    System.exit(exitCode.join());
  }
}

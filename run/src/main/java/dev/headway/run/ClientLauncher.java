package dev.headway.run;

import dev.headway.cli.Cli;
import dev.headway.cli.context.CliContext;
import java.util.List;
import java.util.Optional;

/**
 * Runs the help, or a command that only calls a server, on a plain class path and without Felix.
 */
public final class ClientLauncher {
  private ClientLauncher() {}

  public static void main(String[] arguments) {
    MainThread.runAndExit(() -> run(List.of(arguments)));
  }

  private static int run(List<String> arguments) {
    int exitCode = new Cli(CliContext.ofProcess(Optional.empty()), arguments).execute();
    // At exit the JVM waits 300 ms for threads that are in native code, as the HTTP client's
    // selector is. Java 17 has no other way to stop that thread.
    Thread.currentThread().getThreadGroup().interrupt();
    boolean unused = Thread.interrupted();
    return exitCode;
  }
}

package dev.headway.runners.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.runners.JobFailure;
import dev.headway.runners.Runner;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Runs {@code spark-submit} for a driver in a standalone or Kubernetes cluster, and exits with the
 * driver's outcome. Spark prints the driver's final state, but exits with 0 whatever that state is.
 */
public final class DriverWatch {
  private static final int DRAIN_SECONDS = 5;

  private DriverWatch() {}

  /**
   * The arguments are either {@code standalone} and a file for the driver's id, or {@code
   * kubernetes} and the pod's name, followed by the command to run.
   */
  public static void main(String[] arguments) {
    DriverStateParser parser =
        arguments[0].equals("standalone")
            ? new StandaloneStateParser(Paths.get(arguments[1]))
            : new PodStateParser(arguments[1]);
    Runner.runAndExit(() -> watch(Arrays.asList(arguments).subList(2, arguments.length), parser));
  }

  private static void watch(List<String> command, DriverStateParser parser)
      throws IOException, InterruptedException, JobFailure {
    CountDownLatch drained = new CountDownLatch(1);
    // On a kill, keep reading the output. The kill reaches both processes at once, and the line
    // with the driver's id may still be in the pipe.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> await(drained)));
    Process submitter;
    try {
      submitter =
          new ProcessBuilder(command)
              .redirectInput(ProcessBuilder.Redirect.INHERIT)
              .redirectErrorStream(true)
              .start();
      try (BufferedReader output =
          new BufferedReader(new InputStreamReader(submitter.getInputStream(), UTF_8))) {
        for (String line = output.readLine(); line != null; line = output.readLine()) {
          parser.read(line);
          System.out.println(line);
        }
      }
    } finally {
      drained.countDown();
    }
    int exitCode = submitter.waitFor();
    if (exitCode != 0 && !parser.isSubmitted()) {
      // The worker finds the cause in what Spark has printed.
      System.exit(exitCode);
    }
    parser.requireSuccess();
  }

  private static void await(CountDownLatch drained) {
    try {
      if (!drained.await(DRAIN_SECONDS, TimeUnit.SECONDS)) {
        System.err.println("spark-submit has not ended yet.");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

package dev.headway.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.file.PathUtils;

/** Times {@code headway runs} and the help, beside a Java program that does nothing. */
public final class ClientStart {
  private static final int ROUNDS = 15;

  private ClientStart() {}

  /** The program that does nothing. */
  public static final class Empty {
    private Empty() {}

    public static void main(String[] arguments) {}
  }

  /** The argument is the checkout. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path checkout = Path.of(arguments[0]);
    Path folder = Files.createTempDirectory("headway-bench-");
    // Not ./headway, which first looks for changed sources.
    String headway = checkout.resolve("run/target/unchecked/headway/bin/headway").toString();
    String home = "--home=" + folder.resolve("client");
    String java = System.getProperty("java.home") + "/bin/java";
    String classes = checkout.resolve("bench/target/unchecked/classes").toString();
    List<Double> empty = new ArrayList<>();
    List<Double> runs = new ArrayList<>();
    List<Double> help = new ArrayList<>();
    try (Server server = new Server(checkout, folder)) {
      millisOf(Server.PASSWORD, headway, "login", server.url(), home);
      for (int round = 0; round < ROUNDS; round++) {
        empty.add(millisOf("", java, "-cp", classes, Empty.class.getName()));
        runs.add(millisOf("", headway, "runs", home));
        help.add(millisOf("", headway, "--help"));
      }
    }
    System.out.println("An empty Java program: " + Samples.of(empty).summary() + " ms");
    System.out.println("headway runs: " + Samples.of(runs).summary() + " ms");
    System.out.println("headway --help: " + Samples.of(help).summary() + " ms");
    PathUtils.deleteDirectory(folder);
  }

  private static double millisOf(String input, String... command)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(command[0] + " failed: " + output);
    }
    return (System.nanoTime() - start) / 1e6;
  }
}

package dev.headway.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;

/** Runs the programs that the benchmarks time. */
final class Commands {
  private Commands() {}

  /** Returns the built launcher, and not ./headway, which first looks for changed sources. */
  static String launcher(Path checkout) {
    return checkout.resolve("run/target/unchecked/headway/bin/headway").toString();
  }

  static String output(String... command) throws IOException, InterruptedException {
    return output(new ProcessBuilder(command), "");
  }

  static String output(ProcessBuilder command, String input)
      throws IOException, InterruptedException {
    Process process = command.redirectErrorStream(true).start();
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(command.command() + " failed:\n" + output);
    }
    return output;
  }

  static double seconds(String... command) throws IOException, InterruptedException {
    long start = System.nanoTime();
    output(command);
    return (System.nanoTime() - start) / 1e9;
  }
}

package dev.headway.runners.metastore;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Another process, which carries out one command for each line of its input and then echoes it. */
final class JobProcess implements AutoCloseable {
  private final Process process;
  private final BufferedReader output;

  JobProcess(Class<?> main, Path folder) throws IOException {
    process =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName(),
                folder.toString())
            .redirectErrorStream(true)
            .start();
    output = process.inputReader();
  }

  interface Commands {
    String run(String[] words) throws Exception;
  }

  static void serve(Commands commands) throws Exception {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      System.err.println(line + commands.run(line.split(" ", -1)));
    }
  }

  static FileChannel lockFile(String folder, String name) throws IOException {
    return FileChannel.open(
        Path.of(folder, name),
        StandardOpenOption.CREATE,
        StandardOpenOption.READ,
        StandardOpenOption.WRITE);
  }

  /** Sends a command, and returns the next line of output. */
  String send(String command) throws IOException {
    write(command);
    return next();
  }

  void write(String command) throws IOException {
    process.getOutputStream().write((command + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  String next() throws IOException {
    return output.readLine();
  }

  /** Returns the next line that does not say that the process is waiting. */
  String nextResult() throws IOException {
    String line = next();
    return line.startsWith("Waiting") ? nextResult() : line;
  }

  void kill() {
    process.toHandle().destroyForcibly();
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}

package dev.headway.run.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.server.Await;
import dev.headway.testing.server.Processes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** One process of the distribution that the build made, with its output in files. */
public final class Headway implements AutoCloseable {
  public static final Duration ENGINE_TIMEOUT = Duration.ofMinutes(5);
  public static final Path LAUNCHER = Path.of("target/headway/bin/headway").toAbsolutePath();

  /**
   * JVM options for engines. The tests' jobs are too short for the optimising compiler, and would
   * spend a tenth of their time verifying classes.
   */
  public static final String BRIEF_JVM =
      "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote";

  private final Process process;
  private final Path out;
  private final Path errors;

  /** How a command ended. */
  public record Result(int exitCode, String out, String errors) {}

  /**
   * Starts in the C locale, as under cron, with the folder as its user's home and for temporary
   * files.
   */
  public Headway(Path folder, Map<String, String> environment, List<String> command)
      throws IOException {
    out = Files.createTempFile(folder, "out", ".txt");
    errors = Files.createTempFile(folder, "errors", ".txt");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(errors.toFile());
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.matches("(HEADWAY|LC|HADOOP|YARN|HIVE|SPARK|PIG)_.*"));
    builder
        .environment()
        .putAll(
            Map.of(
                "LANG",
                "C",
                "HOME",
                folder.toString(),
                "JAVA_HOME",
                System.getProperty("java.home")));
    // Engines are large, so the tests share the cache of the user who runs them.
    builder
        .environment()
        .putIfAbsent("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache");
    builder.environment().put("HADOOP_OPTS", BRIEF_JVM);
    builder.environment().put("SPARK_SUBMIT_OPTS", BRIEF_JVM);
    builder.environment().putAll(environment);
    builder
        .environment()
        .merge(
            "HEADWAY_JAVA_OPTIONS",
            "-Djava.io.tmpdir=" + Files.createDirectories(folder.resolve("tmp")),
            (own, ours) -> ours + " " + own);
    process = builder.start();
  }

  public static Headway start(Path folder, Map<String, String> environment, Object... arguments)
      throws IOException {
    return start(List.of(LAUNCHER.toString()), folder, environment, arguments);
  }

  public static Headway start(
      List<String> launcher, Path folder, Map<String, String> environment, Object... arguments)
      throws IOException {
    // A build that was started in the background ignores SIGINT, and its children would inherit
    // that.
    List<String> command = new ArrayList<>(List.of("env", "--default-signal"));
    command.addAll(launcher);
    Arrays.stream(arguments).map(Object::toString).forEach(command::add);
    return new Headway(folder, environment, command);
  }

  public static Result run(Path folder, Object... arguments) throws Exception {
    try (Headway headway = start(folder, Map.of(), arguments)) {
      return headway.finish();
    }
  }

  public static String version(Path folder) throws Exception {
    return run(folder, "--version").out().strip().replace("Headway ", "");
  }

  public static Result runEngine(Path folder, Map<String, String> environment, Object... arguments)
      throws Exception {
    try (Headway headway = start(folder, environment, arguments)) {
      return headway.finishEngine();
    }
  }

  /** Waits for the exit. Whatever the command was, it must not have shown a stack trace. */
  public Result finish() throws Exception {
    assertThat(process.waitFor(Await.TIMEOUT.toSeconds(), TimeUnit.SECONDS))
        .as("exit, after %s%s", out(), errors())
        .isTrue();
    assertThat(out() + errors()).doesNotContain("\tat ", "Exception");
    return new Result(process.exitValue(), out(), errors());
  }

  /**
   * Waits for the exit of a command that runs an engine, which takes its time and may print traces.
   */
  public Result finishEngine() throws Exception {
    assertThat(process.waitFor(ENGINE_TIMEOUT.toSeconds(), TimeUnit.SECONDS))
        .as("exit, after %s%s", out(), errors())
        .isTrue();
    return new Result(process.exitValue(), out(), errors());
  }

  public String out() throws IOException {
    return new String(Files.readAllBytes(out), UTF_8);
  }

  public String errors() throws IOException {
    return new String(Files.readAllBytes(errors), UTF_8);
  }

  /** Writes the text to the process's standard input, and closes that. */
  public Headway type(String text) throws IOException {
    try (OutputStream in = process.getOutputStream()) {
      in.write(text.getBytes(UTF_8));
    }
    return this;
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  List<ProcessHandle> descendants() {
    return process.isAlive() ? process.descendants().toList() : List.of();
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  public long pid() {
    return process.pid();
  }

  public void signal(String name) throws Exception {
    Processes.signal(name, pid());
  }

  /** Kills the process, as kill -9 does. */
  @Override
  public void close() {
    // If the process ended long ago, onExit would wait for whichever process has its pid now.
    if (process.isAlive()) {
      process.destroyForcibly().onExit().join();
    }
  }
}

package dev.headway.runners.warm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.runners.RequestValues;
import dev.headway.runners.Runner;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs jobs one after another in this JVM. Its client is {@code warm-client.sh}, which describes
 * the protocol. While a job runs, the process has that attempt's marker, output, working directory
 * and variables, so the worker kills it and logs it like a process that the attempt had started.
 */
public final class WarmJvm {
  private static final String SERVE = "--serve";

  /** Engines leave classes and threads behind, so a JVM is replaced after this many jobs. */
  private static final int MAX_JOBS = 200;

  /** The marker by which the worker knows a process that belongs to no attempt. */
  private static final long SHARED_MARKER = 1_000_000_000_000_000_000L;

  private static final long IDLE_TIMEOUT_NANOS = TimeUnit.MINUTES.toNanos(5);
  private static final long EXIT_TIMEOUT_MILLIS = 30_000;
  private static final int SIGTERM_EXIT_CODE = 143;

  private final Path folder;
  private final WarmEngine engine;
  private final FutureTask<Libc> libc;
  private Map<String, String> variables = Collections.emptyMap();
  private volatile boolean isIdle;
  private volatile long idleSince;

  private WarmJvm(Path folder, WarmEngine engine) {
    this.folder = folder;
    this.engine = engine;
    this.libc = new FutureTask<>(() -> new Libc(folder));
  }

  /**
   * Serves jobs if the arguments are {@code --serve FOLDER}. Otherwise the argument is the request
   * file of the only job. This method ends the JVM.
   */
  public static void main(String[] arguments, WarmEngine engine) throws IOException {
    if (isWarm(arguments)) {
      new WarmJvm(Paths.get(arguments[1]), engine).serve();
    } else {
      System.exit(engine.run(Paths.get(arguments[0])) ? 0 : 1);
    }
  }

  public static boolean isWarm(String[] arguments) {
    return arguments[0].equals(SERVE);
  }

  private void serve() throws IOException {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    System.setIn(new ByteArrayInputStream(new byte[0]));
    Runtime.getRuntime().addShutdownHook(new Thread(this::haltIfIdle));
    // The first job needs no change to the process, so it does not wait for the library.
    startDaemon("libc", libc);
    startDaemon("watch", this::exitWhenAbandoned);
    for (int count = 1; ; count++) {
      String line = requests.readLine();
      if (line == null) {
        exit(1);
        return;
      }
      String[] request = line.split(" ", 2);
      RequestValues job = RequestValues.read(Paths.get(request[1]));
      Map<String, String> next = ProcessSwitch.takeVariables(folder.resolve("variables"));
      if (count > 1 && !enter(request[0], job, next)) {
        exit(1);
      }
      variables = next;
      isIdle = false;
      reply("begun");
      String outcome = run(job, count < MAX_JOBS);
      reply(outcome);
      if (!isIdle) {
        exit(outcome.equals("failed") ? 1 : 0);
      }
    }
  }

  /** Returns false if this JVM cannot take the job. The client then starts another JVM. */
  private boolean enter(String marker, RequestValues job, Map<String, String> next) {
    try {
      if (!engine.isCurrent()) {
        return false;
      }
      Optional<String> directory = job.optional("directory");
      if (directory.isPresent()) {
        ProcessSwitch.enter(libc.get(), directory.get());
        ProcessSwitch.replaceVariables(libc.get(), variables, next);
      }
      libc.get().setMarker(Long.parseLong(marker));
      libc.get().redirectOutput(folder.resolve("output"));
      return true;
    } catch (Exception e) {
      return false;
    }
  }

  /**
   * Returns the reply. After a failure, the job may have left threads running or filled the heap.
   */
  private String run(RequestValues job, boolean mayRunMore) {
    JvmDefaults defaults = new JvmDefaults();
    job.under("property.").forEach(System::setProperty);
    if (!engine.run(Paths.get(job.required("request")))) {
      return "failed";
    }
    try {
      if (!mayRunMore || !engine.reset()) {
        return "last";
      }
      defaults.restore();
      libc.get().redirectOutput(Paths.get("/dev/null"));
      libc.get().setMarker(SHARED_MARKER);
    } catch (Exception | LinkageError e) {
      System.err.println("The JVM cannot be kept for the next job: " + Runner.describe(e));
      return "last";
    }
    idleSince = System.nanoTime();
    isIdle = true;
    return "again";
  }

  private void reply(String word) throws IOException {
    System.out.flush();
    System.err.flush();
    Files.write(folder.resolve("replies"), (word + "\n").getBytes(UTF_8), StandardOpenOption.WRITE);
  }

  /** The engine's other shutdown hooks only clean up after jobs, and some of them take seconds. */
  private void haltIfIdle() {
    if (isIdle) {
      engine.close();
      try {
        libc.get().exit();
      } catch (Exception e) {
        Runtime.getRuntime().halt(0);
      }
    }
  }

  private void exitWhenAbandoned() {
    while (Files.exists(folder.resolve("requests")) && !hasTimedOut()) {
      pause(100);
    }
    exit(SIGTERM_EXIT_CODE);
  }

  /**
   * Removing the token keeps clients away. There is no token if the last client was killed before
   * it could leave one.
   */
  private boolean hasTimedOut() {
    long idle = isIdle ? System.nanoTime() - idleSince : 0;
    File[] tokens =
        idle > IDLE_TIMEOUT_NANOS
            ? folder.toFile().listFiles((parent, name) -> name.startsWith("idle."))
            : null;
    return idle > 2 * IDLE_TIMEOUT_NANOS
        || (tokens != null && tokens.length > 0 && tokens[0].delete());
  }

  /** Runs the shutdown hooks, but does not wait for ever for one that a job has added. */
  private static void exit(int code) {
    startDaemon(
        "halt",
        () -> {
          pause(EXIT_TIMEOUT_MILLIS);
          Runtime.getRuntime().halt(code);
        });
    System.exit(code);
  }

  private static void pause(long millis) {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
  }

  private static void startDaemon(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
  }
}

package dev.headway.mapreduce.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * The main class of a warm JVM, which runs MapReduce tasks one after another. {@code warm.sh}
 * creates a folder for the JVM, and starts it in the subfolder {@code cwd}. That script is the
 * JVM's client: one instance runs for each attempt, and is the process that the worker supervises.
 */
public final class TaskJvm {
  /**
   * The JVM is replaced after this many jobs, because each job's classes stay in Hadoop's caches.
   */
  private static final int MAX_JOBS = 50;

  private static final long IDLE_TIMEOUT_NANOS = TimeUnit.MINUTES.toNanos(5);

  private final File home = new File("").getAbsoluteFile().getParentFile();
  private final RedirectableStream output = new RedirectableStream(System.err);
  private final TaskRunner tasks = new TaskRunner();
  private volatile Optional<File> client = Optional.empty();
  private volatile long idleSince = System.nanoTime();

  /**
   * An output stream whose target can be changed. Loggers keep the stream that they were first
   * given, so replacing System.err for each task would not redirect them.
   */
  private static final class RedirectableStream extends OutputStream {
    final OutputStream original;
    volatile OutputStream target;

    RedirectableStream(OutputStream own) {
      this.original = own;
      this.target = own;
    }

    @Override
    public void write(int one) throws IOException {
      target.write(one);
    }

    @Override
    public void write(byte[] bytes, int start, int length) throws IOException {
      target.write(bytes, start, length);
    }
  }

  private TaskJvm() {}

  /**
   * With a request file as the argument, runs that one task and exits. With no argument, serves
   * requests from standard input.
   */
  public static void main(String[] arguments) throws IOException {
    if (arguments.length > 0) {
      Runtime.getRuntime().halt(new TaskRunner().run(Paths.get(arguments[0])) ? 0 : 1);
    }
    new TaskJvm().serve();
  }

  /** Serves requests. Each is one line with the client's pid and the path of a request file. */
  private void serve() throws IOException {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    PrintStream shared = new PrintStream(output, true, "UTF-8");
    System.setIn(new ByteArrayInputStream(new byte[0]));
    System.setOut(shared);
    System.setErr(shared);
    Thread watch = new Thread(this::exitWhenAbandoned, "watch");
    watch.setDaemon(true);
    watch.start();
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      String[] request = line.split(" ", 2);
      client = Optional.of(new File("/proc/" + request[0] + "/stat"));
      boolean hasSucceeded;
      try (OutputStream log = new FileOutputStream(new File(home, "output"))) {
        reply("begun");
        output.target = log;
        hasSucceeded = tasks.run(Paths.get(request[1]));
      } finally {
        output.target = output.original;
      }
      idleSince = System.nanoTime();
      client = Optional.empty();
      // The JVM is not reused after a failure, because the task may have left threads running or
      // exhausted the heap.
      reply(!hasSucceeded ? "failed" : tasks.jobCount() < MAX_JOBS ? "again" : "last");
    }
  }

  private void reply(String word) throws IOException {
    Files.write(
        new File(home, "replies").toPath(),
        (word + "\n").getBytes(UTF_8),
        StandardOpenOption.WRITE);
  }

  /**
   * Kills this JVM and its process group when its folder is deleted, when it has been idle for too
   * long, or when the current client has died. A task must not outlive a client that was killed by
   * SIGKILL.
   */
  private void exitWhenAbandoned() {
    try {
      while (home.exists() && !isAbandoned()) {
        Thread.sleep(250);
      }
      new ProcessBuilder("sh", "-c", "rm -rf \"$0\"; kill -KILL 0", home.getPath())
          .directory(new File("/"))
          .start()
          .waitFor();
    } catch (IOException | InterruptedException e) {
      // The JVM halts below in any case.
    }
    Runtime.getRuntime().halt(1);
  }

  private boolean isAbandoned() {
    Optional<File> present = client;
    if (present.isPresent()) {
      return !isAlive(present.get()) && present.equals(client);
    }
    // A client claims this JVM by deleting the idle token. If the JVM deletes the token itself, no
    // client can be about to use it.
    long idle = System.nanoTime() - idleSince;
    return idle > 2 * IDLE_TIMEOUT_NANOS
        || (idle > IDLE_TIMEOUT_NANOS && new File(home, "idle").delete());
  }

  /**
   * Reads a process's state from its stat file. Under Landlock, that file is the only way to
   * observe a process that another supervisor started.
   */
  private static boolean isAlive(File stat) {
    try {
      return !new String(Files.readAllBytes(stat.toPath()), UTF_8).matches("(?s).*\\) [ZX] [^)]*");
    } catch (IOException gone) {
      return false;
    }
  }
}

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
 * A JVM that runs tasks one after another. It starts in the folder {@code cwd} of a home that
 * {@code warm.sh} has made, and that script is its client: one for each attempt, and the process
 * that the worker supervises.
 */
public final class Host {
  /** Each job's classes stay in Hadoop's caches. */
  private static final int MOST_JOBS = 50;

  private static final long IDLE_NANOS = TimeUnit.MINUTES.toNanos(5);

  private final File home = new File("").getAbsoluteFile().getParentFile();
  private final Redirect output = new Redirect(System.err);
  private final Tasks tasks = new Tasks();
  private volatile Optional<File> client = Optional.empty();
  private volatile long idleSince = System.nanoTime();

  /** Loggers keep the stream that they first saw, so it is that stream's target which changes. */
  private static final class Redirect extends OutputStream {
    final OutputStream own;
    volatile OutputStream target;

    Redirect(OutputStream own) {
      this.own = own;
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

  private Host() {}

  /** Given a request's file, it runs only that. */
  public static void main(String[] arguments) throws IOException {
    if (arguments.length > 0) {
      Runtime.getRuntime().halt(new Tasks().run(Paths.get(arguments[0])) ? 0 : 1);
    }
    new Host().serve();
  }

  /** A request is a line with the client's pid and a file's path. */
  private void serve() throws IOException {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    PrintStream shared = new PrintStream(output, true, "UTF-8");
    System.setIn(new ByteArrayInputStream(new byte[0]));
    System.setOut(shared);
    System.setErr(shared);
    Thread watch = new Thread(this::watch, "watch");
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
        output.target = output.own;
      }
      idleSince = System.nanoTime();
      client = Optional.empty();
      // A task that has failed may have left threads, or no memory.
      reply(!hasSucceeded ? "failed" : tasks.jobCount() < MOST_JOBS ? "again" : "last");
    }
  }

  private void reply(String word) throws IOException {
    Files.write(
        new File(home, "replies").toPath(),
        (word + "\n").getBytes(UTF_8),
        StandardOpenOption.WRITE);
  }

  /** A task must not outlive a client that was killed by force, nor the JVM its use. */
  private void watch() {
    try {
      while (home.exists() && !isDeserted()) {
        Thread.sleep(250);
      }
      new ProcessBuilder("sh", "-c", "rm -rf \"$0\"; kill -KILL 0", home.getPath())
          .directory(new File("/"))
          .start()
          .waitFor();
    } catch (IOException | InterruptedException e) {
      // It ends either way.
    }
    Runtime.getRuntime().halt(1);
  }

  private boolean isDeserted() {
    Optional<File> present = client;
    if (present.isPresent()) {
      return !isAlive(present.get()) && present.equals(client);
    }
    // Deleting the token is how a client claims it, so no client can be about to use it.
    long idle = System.nanoTime() - idleSince;
    return idle > 2 * IDLE_NANOS || (idle > IDLE_NANOS && new File(home, "idle").delete());
  }

  /**
   * Under Landlock, this file is all that can be seen of a process that another supervisor started.
   */
  private static boolean isAlive(File stat) {
    try {
      return !new String(Files.readAllBytes(stat.toPath()), UTF_8).matches("(?s).*\\) [ZX] [^)]*");
    } catch (IOException gone) {
      return false;
    }
  }
}

package dev.headway.runners;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.UnsupportedEncodingException;
import java.lang.reflect.InvocationTargetException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/**
 * The common wrapper of the runners' main methods. It runs the work, and reports the reason for a
 * failure to the worker.
 */
public final class Runner {
  /** The prefix of an output line that the worker takes as the reason for the job's failure. */
  private static final String REASON_PREFIX = "\036headway ERROR ";

  /** The work of a runner. */
  public interface Work {
    void run() throws Exception;
  }

  private Runner() {}

  /** Runs the work and exits the JVM, even if an engine has left threads running. */
  public static void runAndExit(Work work) {
    System.exit(succeeds(work) ? 0 : 1);
  }

  /** Runs the work, and reports its failure if it has one. */
  public static boolean succeeds(Work work) {
    // The worker reads UTF-8, whatever the locale of the job.
    System.setOut(inUtf8(FileDescriptor.out));
    System.setErr(inUtf8(FileDescriptor.err));
    try {
      work.run();
      return true;
    } catch (JobFailure failure) {
      report(String.valueOf(failure.getMessage()));
    } catch (Exception | Error e) {
      Throwable thrown =
          e instanceof InvocationTargetException && e.getCause() != null ? e.getCause() : e;
      thrown.printStackTrace(System.err);
      report(describe(thrown));
    }
    return false;
  }

  private static PrintStream inUtf8(FileDescriptor stream) {
    try {
      return new PrintStream(new BufferedOutputStream(new FileOutputStream(stream)), true, "UTF-8");
    } catch (UnsupportedEncodingException e) {
      throw new AssertionError(e);
    }
  }

  /**
   * Describes an exception in one line, and adds its root cause unless the message already includes
   * it.
   */
  public static String describe(Throwable thrown) {
    Throwable root = thrown;
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    while (root.getCause() != null && seen.add(root)) {
      root = root.getCause();
    }
    String outer = firstLine(thrown);
    String inner = firstLine(root);
    return outer.contains(inner) ? outer : outer + " (" + inner + ")";
  }

  private static String firstLine(Throwable thrown) {
    String message = thrown.getMessage();
    String kind = thrown.getClass().getSimpleName();
    return message == null ? kind : kind + ": " + message.trim().split("\\R", 2)[0];
  }

  private static void report(String reason) {
    System.out.flush();
    System.err.println(REASON_PREFIX + reason.trim().replaceAll("\\s*\\R\\s*", " "));
  }
}

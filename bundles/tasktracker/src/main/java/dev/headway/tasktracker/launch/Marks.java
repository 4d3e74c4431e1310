package dev.headway.tasktracker.launch;

import dev.headway.core.worker.RunKey;
import dev.headway.internal.io.Hashes;
import dev.headway.internal.worker.AttemptId;

/** The names and numbers by which an attempt's processes are found. */
public record Marks(String workerId) {
  /** The number that a job gives a process which outlasts it in order to serve other runs. */
  public static final long SHARED = 1_000_000_000_000_000_000L;

  /** The last nine digits of a number tell a run's attempts apart. */
  private static final long PER_RUN = 1_000_000_000;

  /** Both marks of one attempt. */
  public record Mark(String variable, long number) {}

  public Mark of(AttemptId attempt) {
    return new Mark(variable(attempt), number(attempt));
  }

  /**
   * The name of a variable. It is the name that is unique, so that a job which itself runs Headway
   * passes its own mark on.
   */
  private String variable(AttemptId attempt) {
    return variablePrefix() + attempt.toString().replace('-', '_');
  }

  public String variablePrefix() {
    return "HEADWAY_ATTEMPT_" + workerId.substring(workerId.lastIndexOf('-') + 1) + "_";
  }

  /**
   * The value for the processes' limit on file locks, which Linux passes on and shows but has not
   * enforced since 2.4. Unlike a variable, a session or a parent, only a new login clears it.
   */
  public long number(AttemptId attempt) {
    return number(attempt.run()) * PER_RUN + hash(attempt.toString()) % PER_RUN;
  }

  /** The first ten digits of the numbers of all the run's attempts. */
  public long number(RunKey run) {
    return PER_RUN + hash(workerId + " " + run) % (8 * PER_RUN);
  }

  /** Which run's number an attempt's starts with. */
  public static long runOf(long number) {
    return number / PER_RUN;
  }

  private static long hash(String text) {
    return Long.parseLong(Hashes.of(text).substring(0, 15), 16);
  }
}

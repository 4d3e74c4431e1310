package dev.headway.tasktracker.launch;

import dev.headway.core.worker.RunKey;
import dev.headway.internal.io.Hashes;
import dev.headway.internal.worker.AttemptId;

/**
 * Computes the markers by which an attempt's processes are found: an environment variable, and a
 * number that is stored in a resource limit.
 */
public record ProcessMarkers(String workerId) {
  /**
   * The marker number that a job gives to a process which outlives it in order to serve other runs,
   * such as a warm JVM.
   */
  public static final long SHARED = 1_000_000_000_000_000_000L;

  /** The last nine digits of a marker number distinguish the attempts of one run. */
  private static final long PER_RUN = 1_000_000_000;

  /** The two markers of one attempt. */
  public record Marker(String variable, long number) {}

  public Marker of(AttemptId attempt) {
    return new Marker(variable(attempt), number(attempt));
  }

  /**
   * Returns the name of the marker variable. The name, not the value, is unique, so that the
   * processes of a Headway inside a job still inherit the outer job's marker.
   */
  private String variable(AttemptId attempt) {
    return variablePrefix() + attempt.toString().replace('-', '_');
  }

  public String variablePrefix() {
    return "HEADWAY_ATTEMPT_" + workerId.substring(workerId.lastIndexOf('-') + 1) + "_";
  }

  /**
   * Returns the marker number, which becomes the processes' limit on file locks. Linux passes that
   * limit to children and shows it in /proc, but has not enforced it since 2.4. A process can
   * easily shed a variable, a session or a parent, but this limit is reset only by a new login.
   */
  public long number(AttemptId attempt) {
    return number(attempt.run()) * PER_RUN + hash(attempt.toString()) % PER_RUN;
  }

  /**
   * Returns the run's number, which is the first ten digits of the marker numbers of all its
   * attempts.
   */
  public long number(RunKey run) {
    return PER_RUN + hash(workerId + " " + run) % (8 * PER_RUN);
  }

  /** Returns the run's number from an attempt's marker number. */
  public static long runOf(long number) {
    return number / PER_RUN;
  }

  private static long hash(String text) {
    return Long.parseLong(Hashes.of(text).substring(0, 15), 16);
  }
}

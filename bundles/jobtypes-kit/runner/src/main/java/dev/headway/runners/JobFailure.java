package dev.headway.runners;

/** A failure whose message says all that the job's author needs, so no stack trace is shown. */
public final class JobFailure extends Exception {
  private static final long serialVersionUID = 1;

  public JobFailure(String message) {
    super(message);
  }

  public static JobFailure at(String script, int line, String message) {
    return new JobFailure(script + ", line " + line + ": " + message);
  }
}

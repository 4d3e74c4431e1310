package dev.headway.internal.run;

/**
 * The options for retrying a run, or for resuming one that has ended.
 *
 * @param latest whether the run moves to the project's latest version
 */
public record RetryOptions(boolean latest, MissingFiles missingFiles) {
  public static final RetryOptions DEFAULT = new RetryOptions(false, MissingFiles.REFUSE);

  /** The error code of the refusal that {@link MissingFiles#REFUSE} causes. */
  public static final String MISSING_FILES = "MISSING_FILES";

  /** What to do if the files that earlier jobs made are gone with the run's directory. */
  public enum MissingFiles {
    REFUSE,
    /** Run those jobs again first. */
    RERUN,
    /** Go on without the files. */
    IGNORE
  }
}

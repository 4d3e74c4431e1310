package dev.headway.core.project;

/**
 * A problem that validation found in a project.
 *
 * @param severity whether the problem causes the project to be rejected
 * @param location where in the project's files the problem is
 * @param message what is wrong, written for the project's author
 */
public record Finding(Severity severity, Location location, String message) {
  /** Whether a finding causes the project to be rejected. An error does, and a warning does not. */
  public enum Severity {
    ERROR,
    WARNING
  }

  /** Creates a finding that causes the project to be rejected. */
  public static Finding error(Location location, String message) {
    return new Finding(Severity.ERROR, location, message);
  }

  /** Creates a finding that is reported, but does not cause the project to be rejected. */
  public static Finding warning(Location location, String message) {
    return new Finding(Severity.WARNING, location, message);
  }

  /** Returns whether this finding causes the project to be rejected. */
  public boolean isError() {
    return severity == Severity.ERROR;
  }

  /**
   * Returns the finding in the form that editors turn into a link, such as {@code load.job:3:
   * error: ...}.
   */
  @Override
  public String toString() {
    return location + (isError() ? ": error: " : ": warning: ") + message;
  }
}

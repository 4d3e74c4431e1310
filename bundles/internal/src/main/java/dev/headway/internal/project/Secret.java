package dev.headway.internal.project;

/** What may be known of a project's secret: anything but its value. */
public record Secret(String name, String setBy, long setTime) {
  /** What stands before the name in a job's properties. */
  public static final String PREFIX = "secret.";
}

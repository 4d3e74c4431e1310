package dev.headway.internal.project;

/** The metadata of a project's secret, without its value. */
public record Secret(String name, String setBy, long setTime) {
  /** The prefix of a secret's name in a job's properties. */
  public static final String PREFIX = "secret.";
}

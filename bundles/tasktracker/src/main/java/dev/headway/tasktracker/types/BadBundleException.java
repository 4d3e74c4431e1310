package dev.headway.tasktracker.types;

/**
 * Thrown when a jar cannot provide job types. The message explains why to the person who installed
 * it.
 */
final class BadBundleException extends Exception {
  private static final long serialVersionUID = 1;

  BadBundleException(String reason) {
    super(reason);
  }
}

package dev.headway.internal.worker;

/**
 * Whole lines of a log. The store takes a chunk only if it starts where the stored log ends, so no
 * line is lost or doubled, and no offset moves.
 */
public record LogChunk(LogPosition from, LogPosition to, String text) {
  public static LogChunk emptyAt(LogPosition position) {
    return new LogChunk(position, position, "");
  }

  /** Whether storing it would leave the end of the log where it is. */
  public boolean isEmpty() {
    return from.equals(to);
  }
}

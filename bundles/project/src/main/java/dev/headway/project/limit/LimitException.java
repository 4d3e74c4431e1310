package dev.headway.project.limit;

import static java.util.Objects.requireNonNull;

import dev.headway.core.project.Finding;
import dev.headway.core.project.Location;

/** Thrown when a project exceeds a limit, which stops the reading. */
public final class LimitException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String file;
  private final int line;

  public LimitException(Location location, String message) {
    super(message);
    this.file = location.file();
    this.line = location.line();
  }

  public Finding finding() {
    return Finding.error(new Location(file, line), requireNonNull(getMessage()));
  }
}

package dev.headway.run.released;

import java.nio.file.Path;

/** What one release stored, and what it answered about it. These files never change. */
record Fixture(Path folder) {
  static final Path ALL = Path.of("src/test/released").toAbsolutePath();

  /** The home as {@code kill -9} left it, in the middle of a run. */
  Path home() {
    return folder.resolve("home.zip");
  }

  /** A backup from before that run. */
  Path backup() {
    return folder.resolve("backup.zip");
  }

  /** The backup's contents in PostgreSQL. */
  Path database() {
    return folder.resolve("postgresql.sql");
  }

  /** The release's responses, by their path in {@code /api/v1}. */
  Path replies() {
    return folder.resolve("replies.json");
  }

  /** An API token of the user ann. */
  Path token() {
    return folder.resolve("token.txt");
  }
}

package dev.headway.cli.server;

import dev.headway.internal.settings.ServerSettings;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --db} option, which selects the database. */
public final class DatabaseOption {
  @Option(
      names = "--db",
      paramLabel = "JDBC_URL",
      description =
          "PostgreSQL, as in jdbc:postgresql://host/headway?user=headway, with the password in HEADWAY_DB_PASSWORD. Default: SQLite in the home")
  @Nullable String url;

  /** Returns the option as a map of settings. */
  public Map<String, String> values() {
    return url == null ? Map.of() : Map.of(ServerSettings.DATABASE.key(), url);
  }
}

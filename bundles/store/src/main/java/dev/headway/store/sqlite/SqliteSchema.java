package dev.headway.store.sqlite;

import dev.headway.store.database.Database;
import dev.headway.store.database.Migrations;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/**
 * Brings an SQLite file to this release's schema. Starting Flyway takes a quarter of a second, so
 * it is called only for an upgrade, and the file's own {@code user_version} says whether one is
 * due.
 */
final class SqliteSchema {
  private SqliteSchema() {}

  static void prepare(DataSource source, String name) throws IOException {
    try (Connection connection = source.getConnection();
        Statement statement = connection.createStatement()) {
      int version = number(statement, "PRAGMA user_version");
      if (version == Migrations.VERSION) {
        return;
      }
      if (version > Migrations.VERSION) {
        throw Migrations.refusal(
            name,
            "Its format is %d, and this release reads up to %d."
                .formatted(version, Migrations.VERSION),
            null);
      }
      if (number(statement, "SELECT count(*) FROM sqlite_schema") == 0) {
        connection.setAutoCommit(false);
        for (String file : Migrations.SQLITE) {
          statement.executeUpdate(Migrations.text("sqlite", file));
        }
      } else {
        Migrations.apply(source, "sqlite", name, Migrations.SQLITE, version);
        connection.setAutoCommit(false);
      }
      statement.executeUpdate("PRAGMA user_version = " + Migrations.VERSION);
      connection.commit();
    } catch (SQLException e) {
      throw Migrations.refusal(name, Database.describe(e), e);
    }
  }

  private static int number(Statement statement, String query) throws SQLException {
    try (ResultSet row = statement.executeQuery(query)) {
      row.next();
      return row.getInt(1);
    }
  }
}

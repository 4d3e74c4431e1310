package dev.headway.runners.metastore;

import java.io.File;
import java.io.PrintStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Updates the table locations in the metastore after the home has been moved or copied. The
 * metastore stores absolute paths, and Hive treats a table whose folder is missing as empty.
 */
final class WarehouseRelocation {
  private static final String SCHEME = "file:";
  private static final String ALL_ROWS = "TRUE";

  private final Connection metastore;
  private final String from;
  private final String to;

  private WarehouseRelocation(Connection metastore, String from, String to) {
    this.metastore = metastore;
    this.from = from;
    this.to = to;
  }

  /**
   * Updates the locations in one transaction, so that after a kill the next job repeats the whole
   * update.
   */
  static void apply(Connection metastore, Path warehouse, PrintStream out) throws SQLException {
    String to = SCHEME + warehouse.normalize();
    String from;
    try (Statement statement = metastore.createStatement();
        ResultSet row =
            statement.executeQuery("SELECT DB_LOCATION_URI FROM DBS WHERE NAME = 'default'")) {
      from = row.next() ? row.getString(1) : to;
    }
    if (from.equals(to) || !from.startsWith(SCHEME)) {
      return;
    }
    metastore.setAutoCommit(false);
    WarehouseRelocation relocation = new WarehouseRelocation(metastore, from, to);
    relocation.update("SDS", "SD_ID", "LOCATION", ALL_ROWS);
    // Spark reads the tables that it has created from its own copy of their locations.
    relocation.update("SERDE_PARAMS", "SERDE_ID", "PARAM_VALUE", "PARAM_KEY = 'path'");
    relocation.update("DBS", "DB_ID", "DB_LOCATION_URI", ALL_ROWS);
    relocation.update("DBS", "DB_ID", "DB_MANAGED_LOCATION_URI", ALL_ROWS);
    relocation.update("CTLGS", "CTLG_ID", "LOCATION_URI", ALL_ROWS);
    metastore.commit();
    out.println(
        "The home has moved, so the tables of "
            + path(from)
            + " are now read from "
            + path(to)
            + ".");
  }

  private void update(String table, String key, String column, String condition)
      throws SQLException {
    boolean locatesTables = table.equals("SDS") || table.equals("SERDE_PARAMS");
    try (Statement statement = metastore.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT " + key + ", " + column + " FROM " + table + " WHERE " + condition);
        PreparedStatement update =
            metastore.prepareStatement(
                "UPDATE "
                    + table
                    + " SET "
                    + column
                    + " = ? WHERE "
                    + key
                    + " = ? AND "
                    + condition)) {
      while (rows.next()) {
        String old = rows.getString(2);
        if (old != null && (old + "/").startsWith(from + "/")) {
          String moved = to + old.substring(from.length());
          // A table whose files exist only at the old location keeps that location.
          if (!locatesTables || path(moved).exists() || !path(old).exists()) {
            update.setString(1, moved);
            update.setLong(2, rows.getLong(1));
            update.executeUpdate();
          }
        }
      }
    }
  }

  private static File path(String location) {
    return new File(location.substring(SCHEME.length()));
  }
}

package dev.headway.bench.programs;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The smallest program that runs a query on embedded Hive. */
public final class HiveQuery {
  private HiveQuery() {}

  public static void main(String[] arguments) throws SQLException, ClassNotFoundException {
    Class.forName("org.apache.hive.jdbc.HiveDriver");
    try (Connection connection = DriverManager.getConnection("jdbc:hive2:///");
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(arguments[0])) {
      while (rows.next()) {
        System.out.println(rows.getString(1));
      }
    }
    // Hive leaves threads running.
    System.exit(0);
  }
}

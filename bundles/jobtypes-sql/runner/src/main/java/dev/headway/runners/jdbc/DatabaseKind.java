package dev.headway.runners.jdbc;

import dev.headway.runners.sql.SqlDialect;

/** The databases whose differences the runner knows. Any other gets plain JDBC. */
enum DatabaseKind {
  POSTGRESQL(SqlDialect.POSTGRESQL),
  MARIADB(SqlDialect.MYSQL),
  SQLITE(SqlDialect.SQLITE),
  DUCKDB(SqlDialect.POSTGRESQL),
  TRINO(SqlDialect.STANDARD),
  HIVE(SqlDialect.HIVE),
  OTHER(SqlDialect.STANDARD);

  final SqlDialect dialect;

  DatabaseKind(SqlDialect dialect) {
    this.dialect = dialect;
  }

  static DatabaseKind of(String url) {
    return switch (url.split(":", 3)[1]) {
      case "postgresql" -> POSTGRESQL;
      case "mariadb", "mysql" -> MARIADB;
      case "sqlite" -> SQLITE;
      case "duckdb" -> DUCKDB;
      case "trino" -> TRINO;
      case "hive2" -> HIVE;
      default -> OTHER;
    };
  }
}

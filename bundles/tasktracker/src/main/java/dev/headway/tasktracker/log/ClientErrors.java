package dev.headway.tasktracker.log;

import java.util.regex.Pattern;

/** How the common clients of databases and services start the line that reports an error. */
final class ClientErrors {
  private static final Pattern ERROR =
      Pattern.compile(
          String.join(
              "|",
              // PostgreSQL's messages, which psql may put after the place in its script.
              "(?:psql:.{1,300}?:\\d+: )?(?:ERROR|FATAL|PANIC):[ \\w]",
              // PostgreSQL's own programs, git, the AWS command line and Python's argparse.
              "(?:psql:.{1,300}?:\\d+: |[\\w./-]{1,80}+: )?(?:error|fatal|fatal error): ",
              // MySQL and MariaDB.
              "ERROR \\d+(?: \\(\\w{5}\\))?(?: at line \\d+(?: in file: '[^']*')?)?: ",
              "(?:mysql|mariadb-)dump: (?:Got error: |Couldn't execute )",
              // SQLite and DuckDB.
              "(?:Parse|Runtime) error(?: near line \\d+)?: ",
              "(?:Binder|Catalog|Constraint|Conversion|IO|Invalid Input|Parser) Error: ",
              // Oracle, ClickHouse, Trino, BigQuery and Snowflake.
              "(?:ORA|SP2)-\\d{4,5}: ",
              "Code: \\d+\\. DB::\\w*Exception: ",
              "Query \\d{8}_\\w+ failed: ",
              "BigQuery error in \\w+ operation: ",
              "\\d{6} \\(\\w{5}\\): ",
              // Transfers.
              "An error occurred \\(\\w+\\) when calling ",
              "curl: \\(\\d+\\) ",
              "(?:ssh|scp|rsync): "));

  /** What follows from an earlier error, and says less than it did. */
  private static final Pattern CONSEQUENCE =
      Pattern.compile(
          "ERROR: +(?:25P02: )?current transaction is aborted|^ORA-06512: |^scp: Connection closed");

  /** PostgreSQL's lines about the row or the statement at fault. */
  private static final Pattern DETAIL = Pattern.compile("(?:DETAIL|CONTEXT):  ");

  private ClientErrors() {}

  static boolean isError(String line) {
    return ERROR.matcher(line).lookingAt();
  }

  static boolean isConsequence(String line) {
    return CONSEQUENCE.matcher(line).find();
  }

  static boolean isDetail(String line) {
    return DETAIL.matcher(line).lookingAt();
  }
}

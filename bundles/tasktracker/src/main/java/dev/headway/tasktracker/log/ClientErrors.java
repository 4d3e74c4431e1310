package dev.headway.tasktracker.log;

import java.util.regex.Pattern;

/** Recognises the error lines of common command-line clients for databases and services. */
final class ClientErrors {
  private static final Pattern ERROR =
      Pattern.compile(
          String.join(
              "|",
              // PostgreSQL's server messages, which psql may prefix with the position in its
              // script.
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
              // File transfers: the AWS command line, curl, ssh, scp and rsync.
              "An error occurred \\(\\w+\\) when calling ",
              "curl: \\(\\d+\\) ",
              "(?:ssh|scp|rsync): "));

  /**
   * Matches errors that only follow from an earlier error, and are less informative than that one.
   */
  private static final Pattern CONSEQUENCE =
      Pattern.compile(
          "ERROR: +(?:25P02: )?current transaction is aborted|^ORA-06512: |^scp: Connection closed");

  /** Matches PostgreSQL's lines about the row or the statement that caused an error. */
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

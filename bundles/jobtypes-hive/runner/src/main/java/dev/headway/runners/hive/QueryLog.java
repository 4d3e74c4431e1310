package dev.headway.runners.hive;

import java.io.PrintStream;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Copies Hive's log of a statement to the job's log while the statement runs. */
final class QueryLog {
  private static final long POLL_MILLISECONDS = 300;

  private final Statement statement;
  private final PrintStream out;
  private final Predicate<String> isWanted;
  private final CountDownLatch finished = new CountDownLatch(1);
  private final Thread thread = new Thread(this::copyUntilFinished, "query log");

  private QueryLog(Statement statement, PrintStream out, boolean debug) {
    this.statement = statement;
    this.out = out;
    this.isWanted = debug ? line -> true : new QueryLogFilter();
  }

  static QueryLog follow(Statement statement, PrintStream out, boolean debug) {
    QueryLog log = new QueryLog(statement, out, debug);
    log.thread.start();
    return log;
  }

  /**
   * Waits until the last log line has been printed, so that no log line appears among the result
   * rows.
   */
  void finish() throws InterruptedException {
    finished.countDown();
    thread.join();
  }

  private void copyUntilFinished() {
    try {
      while (!finished.await(POLL_MILLISECONDS, TimeUnit.MILLISECONDS)) {
        copy();
      }
      copy();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void copy() {
    for (List<?> lines = fetch(); !lines.isEmpty(); lines = fetch()) {
      lines.stream().map(String::valueOf).filter(isWanted).forEach(out::println);
    }
  }

  /**
   * Returns the log lines since the last call. It uses reflection, because only Hive's statement
   * class has this method.
   */
  private List<?> fetch() {
    try {
      return (List<?>) statement.getClass().getMethod("getQueryLog").invoke(statement);
    } catch (ReflectiveOperationException e) {
      // The server keeps no query logs, or the statement is closed. Neither affects the statement's
      // outcome.
      return Collections.emptyList();
    }
  }
}

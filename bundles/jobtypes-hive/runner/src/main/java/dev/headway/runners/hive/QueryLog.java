package dev.headway.runners.hive;

import java.io.PrintStream;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Copies the log that Hive keeps of a statement to the job's, while the statement runs. */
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

  /** Returns when the last line has been printed, so that none falls among the rows. */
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

  /** The lines since the last call. JDBC has no such method, but Hive's statement has. */
  private List<?> fetch() {
    try {
      return (List<?>) statement.getClass().getMethod("getQueryLog").invoke(statement);
    } catch (ReflectiveOperationException e) {
      // The server keeps no logs, or the statement has gone. Its own outcome is what counts.
      return Collections.emptyList();
    }
  }
}

package dev.headway.application;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.auth.access.Caller;
import dev.headway.core.user.Right;
import dev.headway.internal.io.ChunkedInputStream;
import dev.headway.internal.log.LogPage;
import dev.headway.internal.log.RunLogs;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Reads and searches the logs of runs, jobs and tasks. */
public final class LogService {
  /** How many bytes of a log a search holds in memory at a time. */
  public static final int SEARCH_PAGE_BYTES = 4 << 20;

  /** A search returns after this many pages, so that the client can show progress or abandon it. */
  private static final int MAX_PAGES_PER_SEARCH = 8;

  private static final int MAX_MATCHES = 200;

  /**
   * Identifies a log.
   *
   * @param job a nested id; empty for the run's own log
   * @param attempt empty for the latest attempt
   */
  public record LogId(long runId, Optional<String> job, OptionalInt task, OptionalInt attempt) {}

  /**
   * The matches that one call of a search found.
   *
   * @param next the offset at which to continue; empty if the search reached the end of the log
   */
  public record SearchResult(List<LineSearch.Match> matches, Optional<Long> next, long size) {}

  private final AccessControl access;
  private final RunLogs logs;

  LogService(AccessControl access, RunLogs logs) {
    this.access = access;
    this.logs = logs;
  }

  public LogPage page(Caller caller, LogId log, long offset, int length) {
    access.run(caller, log.runId(), Right.READ);
    return read(log, offset, length);
  }

  private LogPage read(LogId log, long offset, int length) {
    if (log.job().isEmpty()) {
      return logs.runLog(log.runId(), offset, length);
    }
    return log.task().isPresent()
        ? logs.taskLog(
            log.runId(), log.job().get(), log.task().getAsInt(), log.attempt(), offset, length)
        : logs.jobLog(log.runId(), log.job().get(), log.attempt(), offset, length);
  }

  /** Streams the log up to its current end. The stream fetches one chunk at a time. */
  public InputStream openStream(Caller caller, LogId log) {
    long size = page(caller, log, 0, 1).size();
    return new ChunkedInputStream(
        (offset, length) ->
            offset < size ? read(log, offset, length).text().getBytes(UTF_8) : new byte[0]);
  }

  /** Searches a log from an offset, which must be the start of a line. */
  public SearchResult search(Caller caller, LogId log, LineSearch search, long from) {
    access.run(caller, log.runId(), Right.READ);
    List<LineSearch.Match> matches = new ArrayList<>();
    long offset = from;
    for (int pages = 1; ; pages++) {
      LogPage page = read(log, offset, SEARCH_PAGE_BYTES);
      LineSearch.Result result = search.searchPage(page, MAX_MATCHES - matches.size());
      matches.addAll(result.matches());
      offset = result.next();
      if (page.length() == 0 || offset >= page.size()) {
        return new SearchResult(matches, Optional.empty(), page.size());
      }
      if (pages == MAX_PAGES_PER_SEARCH || matches.size() == MAX_MATCHES) {
        return new SearchResult(matches, Optional.of(offset), page.size());
      }
    }
  }
}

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

/** Reading and searching the logs of runs, jobs and tasks. */
public final class LogService {
  /** How much a search holds at a time. */
  public static final int PAGE = 4 << 20;

  /** A search answers after this much, so that it can show how far it has come and be given up. */
  private static final int PAGES_OF_A_SEARCH = 8;

  private static final int MOST_MATCHES = 200;

  /**
   * Names a log.
   *
   * @param job a nested id; with none, it is the run's own log
   * @param attempt with none, the latest
   */
  public record Name(long runId, Optional<String> job, OptionalInt task, OptionalInt attempt) {}

  /**
   * What a search has found so far.
   *
   * @param next where to go on, unless it has come to the end
   */
  public record Found(List<LineSearch.Match> matches, Optional<Long> next, long size) {}

  private final AccessControl access;
  private final RunLogs logs;

  LogService(AccessControl access, RunLogs logs) {
    this.access = access;
    this.logs = logs;
  }

  public LogPage page(Caller caller, Name log, long offset, int length) {
    access.run(caller, log.runId(), Right.READ);
    return read(log, offset, length);
  }

  private LogPage read(Name log, long offset, int length) {
    if (log.job().isEmpty()) {
      return logs.runLog(log.runId(), offset, length);
    }
    return log.task().isPresent()
        ? logs.taskLog(
            log.runId(), log.job().get(), log.task().getAsInt(), log.attempt(), offset, length)
        : logs.jobLog(log.runId(), log.job().get(), log.attempt(), offset, length);
  }

  /** As far as it goes at this moment. It holds no more than it is asked for at a time. */
  public InputStream whole(Caller caller, Name log) {
    long size = page(caller, log, 0, 1).size();
    return new ChunkedInputStream(
        (offset, length) ->
            offset < size ? read(log, offset, length).text().getBytes(UTF_8) : new byte[0]);
  }

  /** The offset must be the start of a line. */
  public Found search(Caller caller, Name log, LineSearch search, long from) {
    access.run(caller, log.runId(), Right.READ);
    List<LineSearch.Match> matches = new ArrayList<>();
    long offset = from;
    for (int pages = 1; ; pages++) {
      LogPage page = read(log, offset, PAGE);
      LineSearch.Result result = search.in(page, MOST_MATCHES - matches.size());
      matches.addAll(result.matches());
      offset = result.next();
      if (page.length() == 0 || offset >= page.size()) {
        return new Found(matches, Optional.empty(), page.size());
      }
      if (pages == PAGES_OF_A_SEARCH || matches.size() == MOST_MATCHES) {
        return new Found(matches, Optional.of(offset), page.size());
      }
    }
  }
}

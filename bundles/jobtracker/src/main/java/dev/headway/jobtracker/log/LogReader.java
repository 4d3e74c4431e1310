package dev.headway.jobtracker.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.RefusedException;
import dev.headway.internal.log.LogKey;
import dev.headway.internal.log.LogPage;
import dev.headway.internal.log.RunLogs;
import dev.headway.internal.store.LogStore;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.store.RunStore;
import dev.headway.jobtracker.catalog.RunGraphLoader;
import dev.headway.jobtracker.catalog.VersionCache;
import dev.headway.jobtracker.graph.Node;
import dev.headway.jobtracker.run.LiveRuns;
import java.util.OptionalInt;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Pages through stored logs by byte offset. */
@Component
public final class LogReader implements RunLogs {
  /**
   * A request for more is cut to this size. The client continues from the length that is returned.
   */
  private static final int MAX_PAGE_BYTES = 4 << 20;

  private static final int MAX_CHARACTER_BYTES = 4;

  private final RunStore store;
  private final LogStore logs;
  private final RunGraphLoader graphs;

  @Activate
  public LogReader(
      @Reference RunStore store, @Reference LogStore logs, @Reference VersionCache versions) {
    this.store = store;
    this.logs = logs;
    this.graphs = new RunGraphLoader(versions, store);
  }

  @Override
  public LogPage runLog(long runId, long offset, int length) {
    return page(LogKey.ofRun(run(runId).id()), offset, length);
  }

  @Override
  public LogPage taskLog(
      long runId, String nestedId, int task, OptionalInt attempt, long offset, int length) {
    int job = job(runId, nestedId).index();
    int attempts = task < 1 ? 0 : store.attemptCount(runId, job, task);
    int number = attempt.orElse(attempts - 1);
    if (number < 0 || number >= attempts) {
      throw RefusedException.notFound(
          "Job %s of run %d has no %stask %d that has started."
              .formatted(nestedId, runId, attempts > 0 ? "such attempt at its " : "", task));
    }
    return pageUnlessPurged(new LogKey(runId, job, task, number), offset, length);
  }

  @Override
  public LogPage jobLog(long runId, String nestedId, OptionalInt attempt, long offset, int length) {
    return pageUnlessPurged(key(runId, nestedId, attempt), offset, length);
  }

  private LogPage pageUnlessPurged(LogKey log, long offset, int length) {
    long runId = log.runId();
    LogPage page = page(log, offset, length);
    if (page.length() == 0 && logs.isPurged(runId)) {
      throw RefusedException.notFound(
          "The logs of run %d's jobs have been purged, as the settings headway.keep.logs and headway.keep.logs.size ask."
              .formatted(runId));
    }
    return page;
  }

  @Override
  public String jobLogTail(long runId, String nestedId, int attempt, int length) {
    LogKey log = key(runId, nestedId, OptionalInt.of(attempt));
    long start = Math.max(0, logs.length(log) - length);
    String text = page(log, start, length).text();
    int secondLine = text.indexOf('\n') + 1;
    return start > 0 && secondLine < text.length() ? text.substring(secondLine) : text;
  }

  private Node job(long runId, String nestedId) {
    return graphs.node(run(runId).submission(), nestedId);
  }

  private LogKey key(long runId, String nestedId, OptionalInt attempt) {
    Node job = job(runId, nestedId);
    int number = attempt.orElseGet(() -> store.currentAttempt(runId, job.index()));
    return new LogKey(runId, job.index(), 0, number);
  }

  private RunRecord run(long runId) {
    return store.run(runId).orElseThrow(() -> LiveRuns.noSuchRun(runId));
  }

  private LogPage page(LogKey log, long offset, int length) {
    if (offset < 0 || length < 0) {
      throw RefusedException.invalid("The offset and length of a log cannot be negative.");
    }
    int wanted = Math.min(length, MAX_PAGE_BYTES);
    byte[] bytes = logs.read(log, offset, wanted + 2 * MAX_CHARACTER_BYTES);
    // A client that asks for a log's tail cannot know where a UTF-8 character starts.
    int start = nextCharacter(bytes, 0);
    int end = Math.min(start + wanted, bytes.length);
    while (isInsideCharacter(bytes, end)) {
      end--;
    }
    // An empty page signals the end of the log, so a page that is too short for its first character
    // is extended instead.
    if (end == start && wanted > 0 && start < bytes.length) {
      end = nextCharacter(bytes, start + 1);
    }
    return new LogPage(
        offset + start,
        end - start,
        new String(bytes, start, end - start, UTF_8),
        logs.length(log));
  }

  private static int nextCharacter(byte[] bytes, int from) {
    int position = from;
    while (isInsideCharacter(bytes, position)) {
      position++;
    }
    return position;
  }

  private static boolean isInsideCharacter(byte[] bytes, int position) {
    return position < bytes.length && (bytes[position] & 0xC0) == 0x80;
  }
}

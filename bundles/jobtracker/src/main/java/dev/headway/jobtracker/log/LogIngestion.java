package dev.headway.jobtracker.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.internal.log.LogLine;
import dev.headway.internal.store.LogStore;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.AttemptReport;
import dev.headway.internal.worker.Heartbeat;
import dev.headway.internal.worker.LogChunk;
import dev.headway.internal.worker.LogPosition;
import java.time.Clock;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Stores the job output that heartbeats carry, before the JobTracker's thread sees them. That
 * thread is only told how far each log is stored, and accepts an attempt's end once its log is
 * whole.
 *
 * <p>On a full disk, output waits on its worker, so that the last free space remains for kills. An
 * attempt that is being killed cannot wait, because its end follows its log. The rest of its output
 * is dropped, and its log says so.
 *
 * @param beingKilled for a worker's id, the job name of each attempt that is being killed there. It
 *     is called only on a full disk
 */
public record LogIngestion(
    LogStore store, Clock clock, Function<String, Map<AttemptId, String>> beingKilled) {
  private static final int MAX_CHUNK_WITH_END = 8 * 1024;

  /** A position past the end of any output, which makes the worker skip to the closing lines. */
  private static final long END_OF_OUTPUT = Long.MAX_VALUE / 2;

  /**
   * Returns whether the report has an attempt's last output, and so little of it that the
   * JobTracker stores it with the attempt's end. That saves a commit, and works on a full disk too.
   */
  public static boolean isStoredWithEnd(AttemptReport report) {
    return report.outcome() != null
        && !report.log().isEmpty()
        && report.log().text().length() <= MAX_CHUNK_WITH_END;
  }

  static boolean hasOutput(Heartbeat heartbeat) {
    return heartbeat.attempts().stream().anyMatch(LogIngestion::hasOutput);
  }

  private static boolean hasOutput(AttemptReport report) {
    return !report.log().isEmpty() && !isStoredWithEnd(report);
  }

  /**
   * Stores the heartbeats' output in one transaction. Returns the new end of the log of each
   * attempt that had output.
   */
  public Map<AttemptId, LogPosition> store(List<Heartbeat> heartbeats) {
    boolean isFull = store.isFull();
    List<LogStore.Output> outputs = new ArrayList<>();
    for (Heartbeat heartbeat : heartbeats) {
      String worker = heartbeat.worker().id();
      Map<AttemptId, String> killed = isFull ? beingKilled.apply(worker) : Map.of();
      for (AttemptReport report : heartbeat.attempts()) {
        if (hasOutput(report)) {
          (isFull ? onFullDisk(report, killed) : Optional.of(report.log()))
              .ifPresent(
                  chunk -> outputs.add(new LogStore.Output(report.attempt(), worker, chunk)));
        }
      }
    }
    return outputs.isEmpty() ? Map.of() : store.append(outputs);
  }

  /**
   * Returns the chunk to store while the disk is full, or empty if the output must wait on the
   * worker.
   */
  private Optional<LogChunk> onFullDisk(AttemptReport report, Map<AttemptId, String> killed) {
    LogChunk chunk = report.log();
    if (chunk.text().isEmpty()) {
      return Optional.of(chunk);
    }
    return Optional.ofNullable(killed.get(report.attempt()))
        .map(job -> droppedOutputWarning(chunk.from(), job));
  }

  private LogChunk droppedOutputWarning(LogPosition from, String job) {
    StringBuilder line = new StringBuilder();
    new LogLine(
            LogLine.Level.WARN,
            "The rest of the output is left out, because the server's disk was full.")
        .appendTo(line, LogLine.prefix(ZonedDateTime.now(clock), job));
    String text = line.toString();
    return new LogChunk(
        from, new LogPosition(END_OF_OUTPUT, from.length() + text.getBytes(UTF_8).length), text);
  }
}

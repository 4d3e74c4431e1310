package dev.headway.jobtracker.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.run.LogLine;
import dev.headway.core.store.RunStore;
import dev.headway.core.worker.AttemptReport;
import dev.headway.core.worker.LogChunk;
import dev.headway.core.worker.LogPosition;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;

/**
 * Keeps logs from using up the last of the store's disk, which a kill needs. Output waits on its
 * worker until there is room. That of an attempt which is being killed cannot, since its end comes
 * after its log, and is left out.
 */
record FullDiskLogs(RunStore store, ZoneId zone) {
  /** A job that has printed no more than this since its log was last stored can still end. */
  private static final int LONGEST_LAST_CHUNK = 8 * 1024;

  /** Past the end of any output. */
  private static final long END_OF_OUTPUT = Long.MAX_VALUE / 2;

  /** What to store of the report's log. Empty if the whole report must wait. */
  Optional<LogChunk> admit(Attempt attempt, AttemptReport report, long now) {
    LogChunk chunk = report.log();
    if (chunk.text().isEmpty()
        || (report.outcome() != null && chunk.text().length() <= LONGEST_LAST_CHUNK)
        || !store.isFull()) {
      return Optional.of(chunk);
    }
    if (!attempt.isWantedDead()) {
      return Optional.empty();
    }
    StringBuilder notice = new StringBuilder();
    new LogLine(
            LogLine.Level.WARN,
            "The rest of the output is left out, because the server's disk was full.")
        .appendTo(
            notice,
            LogLine.prefix(Instant.ofEpochMilli(now).atZone(zone), attempt.job.node().name()));
    long length = chunk.from().length() + notice.toString().getBytes(UTF_8).length;
    return Optional.of(
        new LogChunk(chunk.from(), new LogPosition(END_OF_OUTPUT, length), notice.toString()));
  }
}

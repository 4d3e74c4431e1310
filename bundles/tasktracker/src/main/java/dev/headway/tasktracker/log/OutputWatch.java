package dev.headway.tasktracker.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.internal.jobtype.ClusterApplications;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.worker.AttemptDetails;
import dev.headway.tasktracker.launch.AttemptOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows an attempt's raw output for what the worker itself needs from it. Unlike the log it has
 * no limit, and does not wait for the JobTracker. The attempt's own thread calls it.
 */
public final class OutputWatch {
  private static final Logger LOG = LoggerFactory.getLogger(OutputWatch.class);

  private static final int CHUNK_BYTES = 256 * 1024;

  /** A kill is not noticed while this much is read. */
  private static final int MOST_BYTES_AT_ONCE = 8 << 20;

  /** Further behind than this, the watch skips ahead, or the job's end would wait for it. */
  private static final long LONGEST_BACKLOG = 64L << 20;

  private final AttemptOutput raw;
  private final Path applications;
  private final ClusterApplications.OutputParser reports;
  private final FailureCause cause = new FailureCause();
  private Set<String> recorded = Set.of();
  private long position;
  private volatile AttemptDetails details = AttemptDetails.NONE;

  /**
   * Starts at the beginning.
   *
   * @param applications where the ids of live applications are kept, since the output that named
   *     them may be discarded
   */
  public OutputWatch(
      AttemptOutput raw, Path applications, ClusterApplications.OutputParser reports) {
    this.raw = raw;
    this.reports = reports;
    this.applications = applications;
  }

  /** Takes up what an earlier worker noted. */
  public void recall() throws IOException {
    if (Files.exists(applications)) {
      Files.readAllLines(applications).forEach(reports::recall);
    }
  }

  /** Reads some of what is new. */
  public void advance(Masks masks) {
    read(MOST_BYTES_AT_ONCE, false, masks);
  }

  /** Reads the rest, once no more can follow. */
  public void finish(Masks masks) {
    read(Long.MAX_VALUE, true, masks);
  }

  private void read(long most, boolean ended, Masks masks) {
    long size = raw.size();
    long start = Math.max(position, size - LONGEST_BACKLOG);
    long reached = start;
    boolean news = false;
    try {
      for (int step = -1; step != 0 && reached < size && reached - start < most; reached += step) {
        byte[] bytes = raw.read(reached, (int) Math.min(CHUNK_BYTES, size - reached));
        step = ended && reached + bytes.length == size ? bytes.length : wholeLines(bytes);
        // A stretch that has been dropped reads as zeros.
        for (String line : new String(bytes, 0, step, UTF_8).replace("\0", "").lines().toList()) {
          cause.read(line);
          // A remark of Headway's repeats the job's command, which is not what an engine reported.
          news |= !line.startsWith(OutputLines.REMARK) && reports.read(line);
        }
      }
      if (news) {
        details = reports.details(masks);
        record();
      }
    } catch (IOException e) {
      LOG.debug("The output of an attempt could not be followed.", e);
    }
    position = reached;
  }

  /** How many of the bytes to take: up to the last line end, or all of a chunk that has none. */
  private static int wholeLines(byte[] bytes) {
    int end = bytes.length;
    while (end > 0 && bytes[end - 1] != '\n' && bytes[end - 1] != '\r') {
      end--;
    }
    return end == 0 && bytes.length == CHUNK_BYTES ? CHUNK_BYTES : end;
  }

  private void record() throws IOException {
    Set<String> live = reports.live();
    if (!recorded.containsAll(live)) {
      Files.write(
          applications,
          live.stream().filter(id -> !recorded.contains(id)).toList(),
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
      recorded = live;
    }
  }

  /** Any thread may ask. */
  public AttemptDetails details() {
    return details;
  }

  public Set<String> liveApplications() {
    return reports.live();
  }

  public Optional<String> cause(Masks masks) {
    return cause.sentence(masks);
  }
}

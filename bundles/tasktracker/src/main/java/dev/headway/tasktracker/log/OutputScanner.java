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
 * Scans an attempt's raw output for what the worker itself needs: progress, cluster applications
 * and the cause of a failure. Unlike the log, it has no size limit and does not wait for the
 * JobTracker. It is called on the attempt's own thread.
 */
public final class OutputScanner {
  private static final Logger LOG = LoggerFactory.getLogger(OutputScanner.class);

  private static final int CHUNK_BYTES = 256 * 1024;

  /** The limit for one call. The attempt's thread cannot react to a kill while it reads. */
  private static final int MAX_BYTES_AT_ONCE = 8 << 20;

  /**
   * If more output than this is unread, the excess is skipped, so that scanning does not delay the
   * end of the job.
   */
  private static final long MAX_BACKLOG = 64L << 20;

  private final AttemptOutput raw;
  private final Path applications;
  private final ClusterApplications.OutputParser parser;
  private final FailureCause cause = new FailureCause();
  private Set<String> recorded = Set.of();
  private long position;
  private volatile AttemptDetails details = AttemptDetails.NONE;

  /**
   * Starts at the beginning of the output.
   *
   * @param applications the file in which the ids of live applications are recorded, because the
   *     output that named them may be discarded
   */
  public OutputScanner(
      AttemptOutput raw, Path applications, ClusterApplications.OutputParser parser) {
    this.raw = raw;
    this.parser = parser;
    this.applications = applications;
  }

  /** Loads the application ids that an earlier worker process recorded. */
  public void loadApplications() throws IOException {
    if (Files.exists(applications)) {
      Files.readAllLines(applications).forEach(parser::addLiveApplication);
    }
  }

  /** Scans new output, up to the limit for one call. */
  public void advance(Masks masks) {
    read(MAX_BYTES_AT_ONCE, false, masks);
  }

  /** Scans the remaining output, after the attempt's processes have ended. */
  public void finish(Masks masks) {
    read(Long.MAX_VALUE, true, masks);
  }

  private void read(long max, boolean ended, Masks masks) {
    long size = raw.size();
    long start = Math.max(position, size - MAX_BACKLOG);
    long reached = start;
    boolean hasUpdates = false;
    try {
      for (int step = -1; step != 0 && reached < size && reached - start < max; reached += step) {
        byte[] bytes = raw.read(reached, (int) Math.min(CHUNK_BYTES, size - reached));
        step = ended && reached + bytes.length == size ? bytes.length : wholeLines(bytes);
        // A range that was dropped because of the size limit reads as zero bytes.
        for (String line : new String(bytes, 0, step, UTF_8).replace("\0", "").lines().toList()) {
          cause.read(line);
          // Headway's own lines are skipped, because they echo the job's command, which could look
          // like an engine's report.
          hasUpdates |= !line.startsWith(OutputLines.HEADWAY_LINE_PREFIX) && parser.read(line);
        }
      }
      if (hasUpdates) {
        details = parser.details(masks);
        recordApplications();
      }
    } catch (IOException e) {
      LOG.debug("The output of an attempt could not be read.", e);
    }
    position = reached;
  }

  /**
   * Returns how many bytes to scan: up to the last line end, or a whole chunk if it has no line
   * end.
   */
  private static int wholeLines(byte[] bytes) {
    int end = bytes.length;
    while (end > 0 && bytes[end - 1] != '\n' && bytes[end - 1] != '\r') {
      end--;
    }
    return end == 0 && bytes.length == CHUNK_BYTES ? CHUNK_BYTES : end;
  }

  private void recordApplications() throws IOException {
    Set<String> live = parser.live();
    if (!recorded.containsAll(live)) {
      Files.write(
          applications,
          live.stream().filter(id -> !recorded.contains(id)).toList(),
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
      recorded = live;
    }
  }

  /** Returns the latest details. Any thread may call this. */
  public AttemptDetails details() {
    return details;
  }

  public Set<String> liveApplications() {
    return parser.live();
  }

  public Optional<String> cause(Masks masks) {
    return cause.summary(masks);
  }
}

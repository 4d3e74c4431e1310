package dev.headway.tasktracker.files;

import dev.headway.core.worker.RunKey;
import dev.headway.internal.io.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tracks which run directories would be complete after a power cut. Syncing after every job would
 * take longer than most jobs, so the file system is synced after a delay. After a reboot, a
 * directory that had not been synced is discarded.
 */
public final class RunDirectorySync implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RunDirectorySync.class);

  /** The delay before a sync. By then Linux has written most of the data anyway. */
  private static final Duration SYNC_DELAY = Duration.ofSeconds(30);

  /** How long a worker that is stopping waits for the final sync. */
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(3);

  private static final String DISCARD_REASON =
      "The worker's machine restarted before the run's directory was safely on its disk, so the files that its earlier jobs made cannot be trusted.";

  private final RunDirectoryIndex index;
  private final Executor background;
  private final boolean hasRebooted;

  /** The runs that are not marked as synced, with the time of their last change. */
  private final Map<RunKey, Long> changes = new HashMap<>();

  private long lastSync = System.nanoTime();
  private boolean isSyncing;

  /**
   * Discards the directories that were not synced, if the machine has rebooted.
   *
   * @param boot an id that changes at each reboot
   */
  public RunDirectorySync(RunDirectoryIndex index, String boot, Executor background)
      throws IOException {
    this.index = index;
    this.background = background;
    Path file = index.folder().resolveSibling("boot");
    // The file is written durably, so a power cut cannot leave it empty. If it is missing, the
    // worker is new or has just been upgraded.
    String last = Files.exists(file) ? Files.readString(file) : null;
    hasRebooted = last != null && !last.equals(boot);
    for (RunKey run : index.runs()) {
      if (!Files.exists(index.fileOf(run, RunDirectoryIndex.MarkerFile.SYNCED))) {
        if (hasRebooted) {
          discard(run);
        } else {
          changes.put(run, System.nanoTime());
        }
      }
    }
    if (!boot.equals(last)) {
      DurableFiles.sync(index.folder());
      DurableFiles.publish(Files.writeString(file.resolveSibling("boot.part"), boot), file, true);
    }
  }

  private void discard(RunKey run) throws IOException {
    if (index.moveAside(run).isPresent()) {
      LOG.warn(
          "The directory of run {} is discarded: it was not synced before the machine restarted.",
          run.id());
      Files.deleteIfExists(index.fileOf(run, RunDirectoryIndex.MarkerFile.SYNCED));
      index.write(run, RunDirectoryIndex.MarkerFile.MISSING, DISCARD_REASON);
    }
  }

  /**
   * Discards the run's directory if the machine has rebooted. It is called for a job that succeeded
   * while no worker was running, whose files may not have reached the disk.
   */
  public void discardIfRebooted(RunKey run) throws IOException {
    if (hasRebooted) {
      discard(run);
    }
  }

  /**
   * Marks the run's directory as not synced. This must have returned before anything relies on the
   * change to the directory.
   */
  public synchronized void markChanged(RunKey run) throws IOException {
    if (changes.put(run, System.nanoTime()) == null
        && index.fileOf(run, RunDirectoryIndex.MarkerFile.SYNCED).toFile().delete()) {
      DurableFiles.sync(index.folder());
    }
  }

  /** Starts a sync in the background if one is due. It is called every few seconds. */
  public synchronized void syncIfDue() {
    if (changes.isEmpty()) {
      lastSync = System.nanoTime();
    } else if (!isSyncing && System.nanoTime() - lastSync > SYNC_DELAY.toNanos()) {
      isSyncing = true;
      background.execute(() -> sync(Duration.ofDays(1)));
    }
  }

  private void sync(Duration timeout) {
    Map<RunKey, Long> before;
    synchronized (this) {
      before = Map.copyOf(changes);
    }
    try {
      if (!before.isEmpty() && syncFileSystem(timeout)) {
        for (Map.Entry<RunKey, Long> change : before.entrySet()) {
          markSyncedIfUnchanged(change.getKey(), change.getValue());
        }
      }
    } catch (IOException e) {
      LOG.warn("The runs' directories could not be synced: {}", e.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      synchronized (this) {
        isSyncing = false;
        lastSync = System.nanoTime();
      }
    }
  }

  private synchronized void markSyncedIfUnchanged(RunKey run, long change) throws IOException {
    if (changes.remove(run, change) && index.hasDirectory(run)) {
      Files.write(index.fileOf(run, RunDirectoryIndex.MarkerFile.SYNCED), new byte[0]);
    }
  }

  private boolean syncFileSystem(Duration timeout) throws IOException, InterruptedException {
    Process sync = new ProcessBuilder("sync", "-f", index.folder().toString()).start();
    return sync.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS) && sync.exitValue() == 0;
  }

  /** Syncs once more, so that no directory is discarded after an orderly reboot. */
  @Override
  public void close() {
    sync(CLOSE_TIMEOUT);
  }
}

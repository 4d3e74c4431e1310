package dev.headway.internal.io;

import dev.headway.core.Settings;
import dev.headway.internal.settings.ServerSettings;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Duration;

/**
 * A file whose only purpose is to reserve disk space. When the disk is full, the file is shrunk one
 * chunk at a time as space is needed, so that a process can still start and a kill can still be
 * stored.
 */
public final class DiskReserve {
  private static final long CHUNK_BYTES = 1 << 20;

  /** With less free space than this, the disk counts as full. */
  private static final long FULL_THRESHOLD_BYTES = 8 << 20;

  /** Enough space for any one small write. */
  private static final long SMALL_WRITE_BYTES = CHUNK_BYTES / 2;

  private static final long REFILL_NANOS = Duration.ofSeconds(5).toNanos();

  private final File folder;
  private final File file;
  private final long size;

  /**
   * The reserve is refilled only if this much stays free, so that refilling does not take the disk
   * below {@link #minimumFree}.
   */
  private final long minFreeAfterRefill;

  private long nextRefill = System.nanoTime();

  private DiskReserve(Path folder, long size, long minFreeAfterRefill) {
    this.folder = folder.toFile();
    this.file = folder.resolve("reserve").toFile();
    this.size = size;
    this.minFreeAfterRefill = minFreeAfterRefill;
  }

  /**
   * Opens the reserve, and frees enough space for the process to start if the disk is full. If
   * {@link #minimumFree} is 0, nothing is reserved.
   */
  public static DiskReserve open(Path folder, Settings settings, long bytes) {
    DiskReserve reserve =
        new DiskReserve(
            folder,
            Math.min(bytes, minimumFree(settings)),
            Math.max(FULL_THRESHOLD_BYTES, minimumFree(settings)));
    // At start-up a native library is written to disk, and it is larger than one chunk.
    for (int chunk = 0; chunk < 2 && reserve.folder.getUsableSpace() < 2 * CHUNK_BYTES; chunk++) {
      reserve.release();
    }
    reserve.ensureRoomForWrite();
    return reserve;
  }

  /** How many bytes of the disk are kept free for work that has already begun. */
  public static long minimumFree(Settings settings) {
    return settings.durable() ? ServerSettings.DISK_RESERVE.from(settings) : 0;
  }

  /** Whether the disk is so full that only urgent data should be written. */
  public boolean isFull() {
    return size > 0 && folder.getUsableSpace() < FULL_THRESHOLD_BYTES;
  }

  /** Call this before a write. It releases one chunk if there is no room for a small write. */
  public void ensureRoomForWrite() {
    if (size > 0 && folder.getUsableSpace() < SMALL_WRITE_BYTES) {
      release();
    }
    refillIfSpaceIsFree();
  }

  /** Grows the file back to its full size once the disk has enough free space. */
  public synchronized void refillIfSpaceIsFree() {
    if (System.nanoTime() - nextRefill >= 0) {
      nextRefill = System.nanoTime() + REFILL_NANOS;
      if (file.length() < size && folder.getUsableSpace() > minFreeAfterRefill + size) {
        refill();
      }
    }
  }

  /**
   * Call this after a write has failed. If the disk is full, it releases one chunk. Returns whether
   * the write is worth retrying.
   */
  public boolean releaseIfFull() {
    return isFull() && release();
  }

  private synchronized boolean release() {
    if (file.length() == 0) {
      return false;
    }
    try (RandomAccessFile reserveFile = new RandomAccessFile(file, "rw")) {
      reserveFile.setLength(Math.max(0, reserveFile.length() - CHUNK_BYTES));
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /**
   * Uses fallocate, because Java cannot allocate space without writing it. With --posix, fallocate
   * falls back to writing on a file system that cannot allocate either.
   */
  private void refill() {
    try {
      new ProcessBuilder("fallocate", "--posix", "--length", Long.toString(size), file.getPath())
          .start();
    } catch (IOException e) {
      // If fallocate is not installed there is no reserve, and the disk can fill completely.
    }
  }
}

package dev.headway.internal.io;

import dev.headway.core.Settings;
import dev.headway.internal.settings.ServerSettings;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Duration;

/**
 * A file that only holds space. When its disk is full, it gives that back a piece at a time, just
 * as it is needed, so that a process can still start and a kill can still be stored.
 */
public final class DiskReserve {
  private static final long PIECE = 1 << 20;

  /** With less free than this, the disk counts as full. */
  private static final long FULL = 8 << 20;

  /** Enough for any one small write. */
  private static final long ROOM = PIECE / 2;

  private static final long REFILL_NANOS = Duration.ofSeconds(5).toNanos();

  private final File folder;
  private final File file;
  private final long size;

  /** It is not filled from what {@link #minimumFree} wants free. */
  private final long leftFree;

  private long nextRefill = System.nanoTime();

  private DiskReserve(Path folder, long size, long leftFree) {
    this.folder = folder.toFile();
    this.file = folder.resolve("reserve").toFile();
    this.size = size;
    this.leftFree = leftFree;
  }

  /**
   * Makes room for a start, if the disk is full. With no {@link #minimumFree}, it holds nothing.
   */
  public static DiskReserve open(Path folder, Settings settings, long bytes) {
    DiskReserve reserve =
        new DiskReserve(
            folder, Math.min(bytes, minimumFree(settings)), Math.max(FULL, minimumFree(settings)));
    // A start writes a native library, which is more than a piece.
    for (int piece = 0; piece < 2 && reserve.folder.getUsableSpace() < 2 * PIECE; piece++) {
      reserve.release();
    }
    reserve.keepRoom();
    return reserve;
  }

  /** How much of a disk is kept free for the work that has begun. */
  public static long minimumFree(Settings settings) {
    return settings.durable() ? ServerSettings.DISK_RESERVE.from(settings) : 0;
  }

  /** Whether only what cannot wait should be written. */
  public boolean isFull() {
    return size > 0 && folder.getUsableSpace() < FULL;
  }

  /** Before a write: gives up a piece if there is no room for a small one. */
  public void keepRoom() {
    if (size > 0 && folder.getUsableSpace() < ROOM) {
      release();
    }
    refillIfRoomy();
  }

  /** Takes back what it has given, once there is plenty. */
  public synchronized void refillIfRoomy() {
    if (System.nanoTime() - nextRefill >= 0) {
      nextRefill = System.nanoTime() + REFILL_NANOS;
      if (file.length() < size && folder.getUsableSpace() > leftFree + size) {
        refill();
      }
    }
  }

  /** After a write has failed. Returns whether it is worth trying again. */
  public boolean releaseIfFull() {
    return isFull() && release();
  }

  private synchronized boolean release() {
    if (file.length() == 0) {
      return false;
    }
    try (RandomAccessFile held = new RandomAccessFile(file, "rw")) {
      held.setLength(Math.max(0, held.length() - PIECE));
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** Java cannot allocate without writing. Where the file system cannot either, this writes. */
  private void refill() {
    try {
      new ProcessBuilder("fallocate", "--posix", "--length", Long.toString(size), file.getPath())
          .start();
    } catch (IOException e) {
      // Without the program there is no reserve, and the disk can fill to the end.
    }
  }
}

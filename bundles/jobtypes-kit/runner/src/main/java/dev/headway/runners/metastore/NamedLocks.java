package dev.headway.runners.metastore;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Locks between processes, by name. Each name stands for a range of bytes of one file, so the
 * operating system releases them however a process ends, and finds deadlocks. This class is not
 * thread-safe.
 */
final class NamedLocks {
  /** The kernel has found that this process and another would wait for each other. */
  static final class DeadlockException extends IOException {
    private static final long serialVersionUID = 1;
  }

  private static final int RANGE_BITS = 20;
  private static final long RANGE_SIZE = 1L << RANGE_BITS;

  /** A writer holds this byte, so that no other writer gets between its reading and its writing. */
  private static final long GATE = 0;

  /** Readers share this byte. Each of the bytes after it is for one process's intention locks. */
  private static final long DATA = 1;

  private final long ownByte = ThreadLocalRandom.current().nextLong(DATA + 2, RANGE_SIZE - 1);
  private final FileChannel file;

  /** The locks that are held, by their position. */
  private final Map<Long, FileLock> held = new HashMap<>();

  NamedLocks(FileChannel file) {
    this.file = file;
  }

  /**
   * Takes a shared or an exclusive lock, and returns whether it got it.
   *
   * @param beforeWaiting null to give up at once if another process has the name
   */
  boolean lock(String name, boolean isExclusive, @Nullable Runnable beforeWaiting)
      throws IOException {
    long start = startOf(name);
    FileLock present = held.get(start + DATA);
    if (present != null && (!isExclusive || !present.isShared())) {
      return true;
    }
    if (!take(start + GATE, 1, !isExclusive, beforeWaiting)) {
      return false;
    }
    release(start + DATA);
    boolean isTaken = take(start + DATA, 1, !isExclusive, beforeWaiting);
    if (!isExclusive) {
      release(start + GATE);
    }
    return isTaken;
  }

  boolean isExclusive(String name) {
    return held.containsKey(startOf(name) + GATE);
  }

  /** Announces a change below the name. It conflicts only with {@link #excludeIntentions}. */
  void intend(String name, Runnable beforeWaiting) throws IOException {
    take(startOf(name) + ownByte, 1, false, beforeWaiting);
  }

  /** Keeps other processes from changing anything below the name. */
  void excludeIntentions(String name, Runnable beforeWaiting) throws IOException {
    long start = startOf(name);
    // Java refuses locks of one process that overlap, so its own byte is left out.
    take(start + DATA + 1, ownByte - DATA - 1, true, beforeWaiting);
    take(start + ownByte + 1, RANGE_SIZE - ownByte - 1, true, beforeWaiting);
  }

  private static long startOf(String name) {
    long hash = UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).getLeastSignificantBits();
    return hash << (RANGE_BITS + 2) >>> 2;
  }

  private boolean take(long position, long size, boolean isShared, @Nullable Runnable beforeWaiting)
      throws IOException {
    FileLock lock =
        held.containsKey(position) ? held.get(position) : file.tryLock(position, size, isShared);
    if (lock == null) {
      if (beforeWaiting == null) {
        return false;
      }
      beforeWaiting.run();
      try {
        lock = file.lock(position, size, isShared);
      } catch (IOException e) {
        // Java has no exception of its own for a deadlock, and tryLock has ruled out other causes.
        throw file.isOpen() ? new DeadlockException() : e;
      }
    }
    held.put(position, lock);
    return true;
  }

  private void release(long position) throws IOException {
    FileLock lock = held.remove(position);
    if (lock != null) {
      lock.release();
    }
  }

  void releaseAll() throws IOException {
    for (FileLock lock : held.values()) {
      lock.release();
    }
    held.clear();
  }
}

package dev.headway.runners.metastore;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The locks that keep a job from reading or writing a table while another job writes it. A job
 * holds its locks until it ends. Each name stands for two bytes of one file: readers share the
 * second, and a writer holds the first while it waits for them, which keeps new readers and writers
 * out.
 *
 * <p>The kernel refuses a wait that would be a deadlock. The job then releases all its locks, and
 * waits for them again.
 */
public final class TableLocks {
  private final FileChannel file;
  private final Map<String, FileLock> gates = new HashMap<>();
  private final Map<String, FileLock> held = new HashMap<>();

  /** The names that the job has asked for, each with whether it writes. */
  private final SortedMap<String, Boolean> wanted = new TreeMap<>();

  private int interruptions;

  TableLocks(FileChannel file) {
    this.file = file;
  }

  public void read(String database, String table) throws IOException {
    lock(database, false);
    lock(database + "." + table, false);
  }

  public void write(String database, String table) throws IOException {
    lock(database, false);
    lock(database + "." + table, true);
  }

  public void drop(String database) throws IOException {
    lock(database, true);
  }

  /**
   * Returns how often the job has had to release its locks. What it has learnt about a table before
   * the number rose may be out of date.
   */
  public synchronized int interruptions() {
    return interruptions;
  }

  synchronized void releaseAll() throws IOException {
    wanted.clear();
    release();
  }

  private synchronized void lock(String given, boolean writes) throws IOException {
    String name = given.toLowerCase(Locale.ROOT);
    boolean isLocked = acquire(name, wanted.merge(name, writes, Boolean::logicalOr));
    while (!isLocked) {
      interruptions++;
      release();
      isLocked = acquireAll();
    }
  }

  private boolean acquireAll() throws IOException {
    for (Map.Entry<String, Boolean> lock : wanted.entrySet()) {
      if (!acquire(lock.getKey(), lock.getValue())) {
        return false;
      }
    }
    return true;
  }

  /** Returns false if waiting would be a deadlock. */
  private boolean acquire(String name, boolean writes) throws IOException {
    FileLock present = held.get(name);
    if (present != null && (!writes || !present.isShared())) {
      return true;
    }
    long position =
        UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).getMostSignificantBits() >>> 3 << 1;
    FileLock gate = await(position, writes, name);
    if (gate == null) {
      return false;
    }
    gates.put(name, gate);
    if (present != null) {
      present.release();
    }
    FileLock lock = await(position + 1, writes, name);
    if (lock == null) {
      return false;
    }
    held.put(name, lock);
    if (!writes) {
      gates.remove(name);
      gate.release();
    }
    return true;
  }

  private @Nullable FileLock await(long position, boolean writes, String name) throws IOException {
    FileLock lock = file.tryLock(position, 1, !writes);
    if (lock != null) {
      return lock;
    }
    System.err.println(
        "Waiting for another job that "
            + (writes ? "uses" : "changes")
            + (name.contains(".") ? " the table " : " the database ")
            + name
            + ".");
    try {
      return file.lock(position, 1, !writes);
    } catch (IOException e) {
      // Java has no exception of its own for a deadlock, and tryLock has ruled out other causes.
      if (!file.isOpen()) {
        throw e;
      }
      return null;
    }
  }

  private void release() throws IOException {
    for (Map<String, FileLock> locks : Arrays.asList(held, gates)) {
      for (FileLock lock : locks.values()) {
        lock.release();
      }
      locks.clear();
    }
  }
}

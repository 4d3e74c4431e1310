package dev.headway.runners.metastore;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The locks that keep a job from reading or writing a table while another job writes it. A job
 * holds its locks until it ends. Each name stands for two bytes of one file: readers share the
 * second, and a writer holds the first, so that no other writer gets between its reading and its
 * writing.
 *
 * <p>Two jobs must not wait for each other. A script therefore reserves its tables together before
 * it starts, and applications, whose tables are not known in advance, take turns with each other.
 * If a script uses further tables, as through a view, the kernel can still find a deadlock, and
 * that fails the job.
 */
public final class TableLocks {
  /** No database has this name. */
  private static final String APPLICATIONS = "(applications)";

  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final FileChannel file;
  private final Map<String, FileLock> gates = new HashMap<>();
  private final Map<String, FileLock> held = new HashMap<>();
  private boolean isScript;

  /**
   * It is kept, because an engine may ignore the failure of one call and go on without the lock.
   */
  private @Nullable IOException deadlock;

  TableLocks(FileChannel file) {
    this.file = file;
  }

  /**
   * Waits until a script can have all its locks, and holds none while it waits.
   *
   * @param names databases, and tables as {@code database.table}, each with whether it is changed
   */
  public synchronized void reserve(SortedMap<String, Boolean> names) throws IOException {
    isScript = true;
    Set<String> reported = new HashSet<>();
    for (String busy = tryAll(names); busy != null; busy = tryAll(names)) {
      release();
      if (reported.add(busy)) {
        reportWait(busy, names.getOrDefault(busy, false));
      }
      // The pauses differ, so that two scripts do not keep each other out for ever.
      LockSupport.parkNanos(POLL_NANOS + ThreadLocalRandom.current().nextLong(POLL_NANOS));
    }
  }

  /** Returns the first name that another job has, or null. */
  private @Nullable String tryAll(SortedMap<String, Boolean> names) throws IOException {
    for (Map.Entry<String, Boolean> name : names.entrySet()) {
      if (!acquire(name.getKey(), name.getValue(), false)) {
        return name.getKey();
      }
    }
    return null;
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

  private synchronized void lock(String name, boolean writes) throws IOException {
    if (deadlock != null) {
      throw deadlock;
    }
    if (!isScript) {
      acquire(APPLICATIONS, true, true);
    }
    acquire(name.toLowerCase(Locale.ROOT), writes, true);
  }

  private boolean acquire(String name, boolean writes, boolean waits) throws IOException {
    FileLock present = held.get(name);
    if (present != null && (!writes || !present.isShared())) {
      return true;
    }
    long position =
        UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).getMostSignificantBits() >>> 3 << 1;
    FileLock gate = lockByte(position, name, writes, waits);
    if (gate == null) {
      return false;
    }
    gates.put(name, gate);
    if (present != null) {
      present.release();
    }
    FileLock lock = lockByte(position + 1, name, writes, waits);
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

  private @Nullable FileLock lockByte(long position, String name, boolean writes, boolean waits)
      throws IOException {
    FileLock lock = file.tryLock(position, 1, !writes);
    if (lock != null || !waits) {
      return lock;
    }
    reportWait(name, writes);
    try {
      return file.lock(position, 1, !writes);
    } catch (IOException e) {
      // Java has no exception of its own for a deadlock, and tryLock has ruled out other causes.
      deadlock =
          file.isOpen()
              ? new IOException(
                  "This job and another would wait for each other over "
                      + name
                      + ". Make one depend on the other, or give them retries.")
              : e;
      throw deadlock;
    }
  }

  private static void reportWait(String name, boolean writes) {
    System.err.println(
        name.equals(APPLICATIONS)
            ? "Waiting for another Spark application that uses the home's tables."
            : "Waiting for another job that "
                + (writes ? "uses" : "changes")
                + (name.contains(".") ? " the table " : " the database ")
                + name
                + ".");
  }

  synchronized void release() throws IOException {
    deadlock = null;
    for (Map<String, FileLock> locks : Arrays.asList(held, gates)) {
      for (FileLock lock : locks.values()) {
        lock.release();
      }
      locks.clear();
    }
  }
}

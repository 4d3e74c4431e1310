package dev.headway.runners.metastore;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The locks that keep a job from reading or writing a table, or files, while another job writes
 * them. A job holds its locks until it ends.
 *
 * <p>Two jobs must not wait for each other. A script therefore reserves its tables together before
 * it starts, and applications, whose tables are not known in advance, take turns with each other.
 * If a script uses further tables, as through a view, or shares files with another, the kernel can
 * still find a deadlock, and that fails the job.
 */
public final class TableLocks {
  /** No database has this name. */
  private static final String APPLICATIONS = "(applications)";

  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  /**
   * Each lock takes time in proportion to those already held. A job that reads more paths than this
   * below one folder therefore locks that folder.
   */
  private static final int MAX_READS_BELOW_FOLDER = 1000;

  private final NamedLocks locks;
  private final Set<String> readPaths = new HashSet<>();
  private final Map<String, Integer> readsBelow = new HashMap<>();

  /** The folders that the metastore deletes or moves with their tables, by table. */
  private final Map<String, String> managedFolders = new HashMap<>();

  private Optional<ScriptTables> script = Optional.empty();
  private int waits;

  /**
   * It is kept, because an engine may ignore the failure of one call and go on without the lock.
   */
  private @Nullable IOException deadlock;

  TableLocks(FileChannel file) {
    this.locks = new NamedLocks(file);
  }

  /**
   * Waits until a script can have all its locks, and holds none while it waits. Call it before the
   * script's first statement, until which the job has used nothing that needs a lock.
   */
  public synchronized void reserve(ScriptTables tables) throws IOException {
    script = Optional.of(tables);
    SortedMap<String, Boolean> names = tables.names();
    Set<String> reported = new HashSet<>();
    for (String busy = tryAll(names); busy != null; busy = tryAll(names)) {
      locks.releaseAll();
      if (reported.add(busy)) {
        reportWait(describe(busy), names.getOrDefault(busy, false));
      }
      // The pauses differ, so that two scripts do not keep each other out for ever.
      LockSupport.parkNanos(POLL_NANOS + ThreadLocalRandom.current().nextLong(POLL_NANOS));
    }
  }

  /** Returns the first name that another job has, or null. */
  private @Nullable String tryAll(SortedMap<String, Boolean> names) throws IOException {
    for (Map.Entry<String, Boolean> name : names.entrySet()) {
      if (!locks.lock(name.getKey(), name.getValue(), null)) {
        return name.getKey();
      }
    }
    return null;
  }

  public void read(String database, String table) throws IOException {
    lock(database, false);
    lock(nameOf(database, table), false);
  }

  public synchronized void write(String database, String table) throws IOException {
    lock(database, false);
    lock(nameOf(database, table), true);
    String folder = managedFolders.get(nameOf(database, table));
    if (folder != null) {
      lockFiles(folder, true);
    }
  }

  public void drop(String database) throws IOException {
    lock(database, true);
  }

  /**
   * Locks the folder of a table, or of one of its partitions, that the job has looked up. Other
   * tables and paths can lead to the same files. If the job is known to write them, it takes that
   * lock now, because two readers that both go on to write would wait for each other.
   */
  public synchronized void useFolder(
      String database, String table, String folder, boolean isManaged) throws IOException {
    String name = nameOf(database, table);
    if (isManaged) {
      managedFolders.put(name, folder);
    }
    boolean onlyDefines = !isManaged && script.filter(own -> !own.changesRows(name)).isPresent();
    lockFiles(folder, locks.isExclusive(name) && !onlyDefines);
  }

  /**
   * Locks a file, or a folder with all that is in it, and returns whether the job had to wait. An
   * application that has used no table takes no locks, like any other program.
   */
  public synchronized boolean lockFiles(String location, boolean writes) throws IOException {
    if (!script.isPresent() && !locks.isExclusive(APPLICATIONS)) {
      return false;
    }
    List<String> all = Locations.leadingTo(location);
    List<String> names = writes ? all : escalated(all);
    String own = names.get(names.size() - 1);
    int before = waits;
    acquire(
        "the files in " + own,
        writes,
        report -> {
          for (String folder : names.subList(0, names.size() - 1)) {
            locks.lock(folder, false, report);
            if (writes) {
              locks.intend(folder, report);
            }
          }
          locks.lock(own, writes, report);
          locks.excludeIntentions(own, report);
        });
    return waits > before;
  }

  /** Returns the part of a path to lock for reading it, which is usually all of it. */
  private List<String> escalated(List<String> names) {
    for (int depth = 1; depth <= names.size(); depth++) {
      if (readPaths.contains(names.get(depth - 1))) {
        return names.subList(0, depth);
      }
    }
    int depth = names.size();
    for (int i = 0; i < names.size(); i++) {
      if (readsBelow.merge(names.get(i), 1, Integer::sum) > MAX_READS_BELOW_FOLDER) {
        depth = i + 1;
      }
    }
    if (depth < names.size()) {
      readsBelow.clear();
    }
    readPaths.add(names.get(depth - 1));
    return names.subList(0, depth);
  }

  private static String nameOf(String database, String table) {
    return (database + "." + table).toLowerCase(Locale.ROOT);
  }

  private synchronized void lock(String name, boolean writes) throws IOException {
    if (!script.isPresent()) {
      acquire(
          "the home's tables", true, report -> locks.lock(APPLICATIONS, true, this::reportTurn));
    }
    String lower = name.toLowerCase(Locale.ROOT);
    acquire(describe(lower), writes, report -> locks.lock(lower, writes, report));
  }

  private interface Acquisition {
    void run(Runnable beforeWaiting) throws IOException;
  }

  private void acquire(String subject, boolean writes, Acquisition acquisition) throws IOException {
    if (deadlock != null) {
      throw deadlock;
    }
    try {
      acquisition.run(() -> reportWait(subject, writes));
    } catch (NamedLocks.DeadlockException e) {
      deadlock =
          new IOException(
              "This job and another would wait for each other over "
                  + subject
                  + ". Make one depend on the other, or give them retries.");
      throw deadlock;
    }
  }

  private static String describe(String name) {
    return (name.contains(".") ? "the table " : "the database ") + name;
  }

  private void reportTurn() {
    System.err.println("Waiting for another Spark application that uses the home's tables.");
  }

  private void reportWait(String subject, boolean writes) {
    waits++;
    System.err.println(
        "Waiting for another job that " + (writes ? "uses " : "changes ") + subject + ".");
  }

  synchronized void release() throws IOException {
    deadlock = null;
    managedFolders.clear();
    readPaths.clear();
    readsBelow.clear();
    locks.releaseAll();
  }
}

package dev.headway.runners.metastore;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Shares a database that only one process can have open. A process opens it for its first
 * connection, and closes it when it has no connection and another process asks for it. So jobs wait
 * for each other's transactions, and not for each other's ends. The operating system releases the
 * locks however a process ends.
 */
final class DatabaseLease {
  static final String WAITING =
      "Waiting for the metastore, which another Hive or Spark job has open.";

  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  /**
   * A statement makes its calls in a burst, and opening the database again costs more than a gap.
   */
  private static final long MAX_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private static final long MAX_TURN_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long MAX_IDLE_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final long SILENT_WAIT_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** The database. Its methods are called only while this process has the lease. */
  interface Database {
    void open() throws IOException, SQLException;

    Connection connect() throws SQLException;

    /** Returns false while another process must not see the database. */
    boolean isComplete();

    void close() throws SQLException;
  }

  private final Database database;
  private final FileChannel owner;

  /** The process that is next holds this lock, which also tells the owner that it is waiting. */
  private final FileChannel next;

  private final ReentrantLock guard = new ReentrantLock();
  private final AtomicInteger connections = new AtomicInteger();
  private @Nullable FileLock lease;
  private long turnStart;
  private volatile long lastUse;

  DatabaseLease(Database database, FileChannel owner, FileChannel next) {
    this.database = database;
    this.owner = owner;
    this.next = next;
  }

  Connection connect() throws IOException, SQLException {
    guard.lock();
    try {
      if (lease == null) {
        acquire();
      }
      Connection connection = database.connect();
      connections.incrementAndGet();
      return counted(connection);
    } finally {
      guard.unlock();
    }
  }

  boolean isInUse() {
    return connections.get() > 0;
  }

  @SuppressWarnings("try") // The lock is held for the whole block, but never referenced.
  private void acquire() throws IOException, SQLException {
    FileLock lock;
    try (FileLock place = await(next)) {
      lock = await(owner);
    }
    try {
      database.open();
    } catch (IOException | SQLException | RuntimeException e) {
      try {
        database.close();
      } finally {
        lock.release();
      }
      throw e;
    }
    lease = lock;
    turnStart = System.nanoTime();
    Thread thread = new Thread(() -> releaseWhenDue(lock), "metastore lease");
    thread.setDaemon(true);
    thread.start();
  }

  /**
   * This polls, because the kernel would take a blocking wait for part of a deadlock when the owner
   * waits for a table, although the owner's other thread is about to release the lease.
   */
  private static FileLock await(FileChannel file) throws IOException {
    long start = System.nanoTime();
    boolean hasSaidSo = false;
    FileLock lock;
    while ((lock = file.tryLock()) == null) {
      if (!hasSaidSo && System.nanoTime() - start > SILENT_WAIT_NANOS) {
        System.err.println(WAITING);
        hasSaidSo = true;
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
    return lock;
  }

  private Connection counted(Connection connection) {
    AtomicBoolean isOpen = new AtomicBoolean(true);
    return (Connection)
        Proxy.newProxyInstance(
            DatabaseLease.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            (proxy, method, arguments) -> {
              try {
                Object result = method.invoke(connection, arguments);
                if (method.getName().equals("close") && isOpen.getAndSet(false)) {
                  lastUse = System.nanoTime();
                  connections.decrementAndGet();
                }
                return result;
              } catch (InvocationTargetException e) {
                throw e.getTargetException();
              }
            });
  }

  private void releaseWhenDue(FileLock lock) {
    while (lock.isValid()) {
      LockSupport.parkNanos(2 * POLL_NANOS);
      releaseIf(this::isDue);
    }
  }

  private boolean isDue() throws IOException {
    long idle = System.nanoTime() - lastUse;
    if (idle > MAX_IDLE_NANOS) {
      return true;
    }
    if (idle < MAX_GAP_NANOS && System.nanoTime() - turnStart < MAX_TURN_NANOS) {
      return false;
    }
    try (FileLock probe = next.tryLock()) {
      return probe == null;
    }
  }

  /** Closes the database unless it is in use, so that its next owner need not replay its log. */
  void release() {
    releaseIf(() -> true);
  }

  private void releaseIf(Callable<Boolean> condition) {
    if (!guard.tryLock()) {
      return;
    }
    try {
      if (lease != null && !isInUse() && database.isComplete() && condition.call()) {
        database.close();
        lease.release();
        lease = null;
      }
    } catch (Exception e) {
      System.err.println("The metastore could not be handed to another job: " + e);
    } finally {
      guard.unlock();
    }
  }
}

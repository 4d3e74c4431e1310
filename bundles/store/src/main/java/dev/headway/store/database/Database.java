package dev.headway.store.database;

import dev.headway.core.RefusedException;
import dev.headway.internal.store.AuditLog;
import dev.headway.internal.store.PendingAuditEntry;
import dev.headway.store.blob.TieredBlobStore;
import dev.headway.store.crypto.SecretCipher;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connections to the store's database: one for writing, and a few for reading that do not wait
 * for it. The SQL that runs on them is common to SQLite and PostgreSQL; anything specific to one of
 * them is in its subclass and its migrations.
 */
public abstract class Database implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Database.class);
  public static final int READERS = 4;

  private final ConnectionSet writer;
  private final ConnectionSet readers;
  private final boolean isShared;
  private final SecretCipher cipher;
  private final LazyObjectStore objects;
  private final AtomicLong failedTransactionCount = new AtomicLong();

  /** Statements that belong in one transaction. */
  public interface Work<T> {
    T run(SqlSession session) throws SQLException;
  }

  /**
   * Creates the database. Connections to a shared database come from pools, and are returned after
   * each transaction.
   */
  public Database(
      DataSource writing,
      DataSource reading,
      boolean isShared,
      SecretCipher cipher,
      LazyObjectStore objects) {
    this.objects = objects;
    this.cipher = cipher;
    this.writer = new ConnectionSet(writing, 1);
    this.readers = new ConnectionSet(reading, READERS);
    this.isShared = isShared;
  }

  /** Returns whether several servers can use this database. */
  public boolean isShared() {
    return isShared;
  }

  public abstract TieredBlobStore archives();

  public LazyObjectStore objects() {
    return objects;
  }

  public SecretCipher cipher() {
    return cipher;
  }

  /**
   * Erases the old versions of rows from the database's files, if the database lets a client do
   * that.
   */
  public void eraseFreeSpace() {}

  /** Returns why nothing new should be stored, if the disk is known to be nearly full. */
  public Optional<String> shortage() {
    return Optional.empty();
  }

  public boolean isFull() {
    return false;
  }

  /** Called before each write, so that a subclass can free reserved disk space. */
  protected void ensureDiskSpace() {}

  /** Throws a refusal if another server may be the leader. */
  public void confirmLeadership() {}

  /** Makes a table's generated ids continue after the given id. */
  public abstract void continueIds(SqlSession session, String table, long last) throws SQLException;

  public long failedTransactionCount() {
    return failedTransactionCount.get();
  }

  /** Commits all of the work or none of it. */
  public <T> T write(Work<T> work) {
    return write(work, hasFailed -> {});
  }

  /**
   * Runs a write that a user may have requested. If the thread has a pending audit entry, it is
   * stored in the same transaction.
   */
  public final <T> T writeAudited(Work<T> work) {
    return writeAudited(work, result -> Optional.of(-1L));
  }

  /**
   * Runs a write together with the thread's pending audit entry.
   *
   * @param made maps the result to the id of what was created, or to -1 if there is no id. Empty
   *     means that nothing changed, and then no audit entry is stored
   */
  public final <T> T writeAudited(Work<T> work, Function<T, Optional<Long>> made) {
    return write(
        session -> {
          T result = work.run(session);
          Optional<AuditLog.Entry> entry = made.apply(result).flatMap(PendingAuditEntry::take);
          if (entry.isPresent()) {
            AuditTable.insert(session, entry.get());
          }
          return result;
        });
  }

  /**
   * Runs a write that returns the number of changed rows, and stores the pending audit entry if
   * there are any. Returns whether there are any.
   */
  public final boolean updateAudited(Work<Integer> work) {
    return writeAudited(work, rows -> Optional.of(-1L).filter(any -> rows > 0)) > 0;
  }

  /** Runs a write, and passes the listener whether it failed before the next write begins. */
  public final <T> T write(Work<T> work, Consumer<Boolean> listener) {
    ensureDiskSpace();
    return writer.run(work, "write to", listener);
  }

  /** Runs the work on one snapshot. */
  public <T> T read(Work<T> work) {
    return readers.run(work, "read", hasFailed -> {});
  }

  @Override
  public void close() {
    readers.close();
    writer.close();
    objects.close();
  }

  /** A bounded set of connections, opened as they are needed. */
  private final class ConnectionSet {
    private final Queue<SqlSession> idle = new ConcurrentLinkedQueue<>();
    private final Semaphore permits;

    private final DataSource source;

    ConnectionSet(DataSource source, int size) {
      this.source = source;
      permits = new Semaphore(size, true);
    }

    <T> T run(Work<T> work, String verb, Consumer<Boolean> listener) {
      permits.acquireUninterruptibly();
      SqlSession session = idle.poll();
      try {
        if (session == null) {
          session = new SqlSession(source.getConnection(), isShared, cipher);
        }
        T result = session.transaction(work);
        listener.accept(false);
        if (!isShared) {
          idle.add(session);
          session = null;
        }
        return result;
      } catch (SQLException e) {
        failedTransactionCount.incrementAndGet();
        listener.accept(true);
        throw RefusedException.unavailable(
            "Headway cannot %s its database: %s".formatted(verb, describe(e)), e);
      } finally {
        // Return a pooled connection to its pool, or discard one whose state is unknown after a
        // failure. Closing it also rolls it back.
        if (session != null) {
          discard(session);
        }
        permits.release();
      }
    }

    void close() {
      for (SqlSession session = idle.poll(); session != null; session = idle.poll()) {
        discard(session);
      }
    }
  }

  /**
   * Returns a one-line description of an error. It uses the cause of a pool's error, whose own
   * message says only that it timed out, and of a batch's error, whose own message quotes row
   * values.
   */
  public static String describe(SQLException fault) {
    Throwable source = fault;
    if (fault instanceof SQLTransientConnectionException || fault instanceof BatchUpdateException) {
      source = Objects.requireNonNullElse(fault.getCause(), fault);
    }
    return String.valueOf(source.getMessage()).lines().findFirst().orElse("");
  }

  private static void discard(SqlSession session) {
    try {
      session.close();
    } catch (SQLException e) {
      LOG.debug("A database connection did not close cleanly: {}", e.getMessage());
    }
  }
}

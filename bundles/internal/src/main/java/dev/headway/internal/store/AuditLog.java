package dev.headway.internal.store;

import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.osgi.annotation.versioning.ProviderType;

/** The log of who changed what. Entries are appended and never modified. */
@ProviderType
public interface AuditLog {

  /**
   * One change.
   *
   * @param projectId -1 for a change to the server or its users
   * @param type a word such as UPLOADED
   */
  record Entry(long id, long time, String user, long projectId, String type, String message) {
    /** Creates an entry that has not been stored yet, and so has no id. */
    public static Entry of(long time, String user, long projectId, String type, String message) {
      return new Entry(0, time, user, projectId, type, message);
    }
  }

  /** Adds an entry for an event that changes nothing else in the store. */
  void add(long time, String user, long projectId, String type, String message);

  /**
   * Makes a change, and stores its entry in the same transaction. A refused change leaves no entry.
   * If the change succeeds but writes nothing, the entry is added afterwards.
   *
   * @param entryFactory builds the entry from the id or version number that the change created, or
   *     from -1
   */
  default <T> T with(LongFunction<Entry> entryFactory, Supplier<T> change) {
    PendingAuditEntry pending = new PendingAuditEntry(entryFactory);
    T result = PendingAuditEntry.runWith(pending, change);
    pending
        .claim(-1)
        .ifPresent(
            left -> add(left.time(), left.user(), left.projectId(), left.type(), left.message()));
    return result;
  }

  /**
   * Makes a change whose entry is known beforehand, and stores the entry in the same transaction.
   */
  default void with(Entry entry, Runnable change) {
    with(
        createdId -> entry,
        () -> {
          change.run();
          return true;
        });
  }

  /**
   * Lists the entries with an id below {@code before}, newest first, for one project or for all.
   */
  List<Entry> list(OptionalLong projectId, long before, int skip, int limit);
}

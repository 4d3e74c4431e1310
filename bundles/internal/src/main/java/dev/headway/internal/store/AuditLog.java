package dev.headway.internal.store;

import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.osgi.annotation.versioning.ProviderType;

/** Who changed what. Entries are only ever added. */
@ProviderType
public interface AuditLog {

  /**
   * One change.
   *
   * @param projectId -1 for a change to the server or its users
   * @param type a word such as UPLOADED
   */
  record Entry(long id, long time, String user, long projectId, String type, String message) {
    /** One that is yet to be stored. */
    public static Entry of(long time, String user, long projectId, String type, String message) {
      return new Entry(0, time, user, projectId, type, message);
    }
  }

  /** For an event that changes nothing else in the store. */
  void add(long time, String user, long projectId, String type, String message);

  /**
   * Makes a change, and stores its entry in the same transaction. A change that is refused leaves
   * none. One that turns out to store nothing gets its entry afterwards.
   *
   * @param draft given the id or the version that the change has given out, or else -1
   */
  default <T> T with(LongFunction<Entry> draft, Supplier<T> change) {
    PendingAuditEntry pending = new PendingAuditEntry(draft);
    T result = PendingAuditEntry.during(pending, change);
    pending
        .claim(-1)
        .ifPresent(
            left -> add(left.time(), left.user(), left.projectId(), left.type(), left.message()));
    return result;
  }

  /** Likewise, where the entry is known beforehand. */
  default void with(Entry entry, Runnable change) {
    with(
        made -> entry,
        () -> {
          change.run();
          return true;
        });
  }

  /** Newest first: of one project, or else all, with an id below {@code before}. */
  List<Entry> list(OptionalLong projectId, long before, int skip, int limit);
}

package dev.headway.internal.store;

import dev.headway.internal.notice.Notice;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The notices that have yet to be delivered, encrypted at rest. Notices about runs are added
 * through {@link RunChanges}, in the same transaction as the change that they report.
 */
@ProviderType
public interface Outbox {

  /**
   * A stored notice.
   *
   * @param receiver describes the receiver without revealing any secret. Notices for one receiver
   *     are sent one at a time
   * @param tries how many deliveries have failed
   */
  record Entry(long id, String receiver, int tries, long dueTime, @Nullable String lastError) {}

  void add(Notice notice);

  /** For each receiver, its oldest entry that is due. */
  List<Entry> due(long now);

  /** Returns the earliest due time after the given one, or Long.MAX_VALUE if there is none. */
  long nextDueTime(long after);

  /** Lists entries, oldest first. */
  List<Entry> list(long afterId, int limit);

  /** Reads a notice. Empty if it has been removed, or was encrypted with another key. */
  Optional<Notice> read(long id);

  void postpone(long id, long dueTime, String error);

  void remove(long id);

  /** Sets the listener that runs after each commit that adds an entry. It must not block. */
  void onAdded(Runnable listener);
}

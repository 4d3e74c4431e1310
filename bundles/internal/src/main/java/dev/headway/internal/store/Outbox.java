package dev.headway.internal.store;

import dev.headway.internal.notice.Notice;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The notices that have yet to be delivered, encrypted at rest. Those of runs arrive with {@link
 * RunChanges}, in the same transaction as what they tell of.
 */
@ProviderType
public interface Outbox {

  /**
   * A stored notice.
   *
   * @param receiver who it is for, in words that hold no secret. Notices for one receiver go one at
   *     a time
   * @param tries how many deliveries have failed
   */
  record Entry(long id, String receiver, int tries, long dueTime, @Nullable String lastError) {}

  void add(Notice notice);

  /** For each receiver, its oldest entry that is due. */
  List<Entry> due(long now);

  /** When the next entry after that time is due, or the greatest long. */
  long nextDueTime(long after);

  /** Oldest first. */
  List<Entry> list(long afterId, int limit);

  /** Empty if it has gone, or was encrypted with another key. */
  Optional<Notice> read(long id);

  void postpone(long id, long dueTime, String error);

  void remove(long id);

  /** Sets what is run after each commit that adds an entry. It must not block. */
  void onAdded(Runnable listener);
}

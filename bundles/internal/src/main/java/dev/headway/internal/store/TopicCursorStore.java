package dev.headway.internal.store;

import dev.headway.internal.trigger.TopicSubscriptions.Cursor;
import dev.headway.internal.trigger.TopicSubscriptions.Subscription;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** Stores how far Kafka topics have been read, together with the events that were found. */
@ProviderType
public interface TopicCursorStore {

  /**
   * Returns a subscription's cursor, after storing one at {@code since} if it has none. Also
   * deletes the cursors and the events from before {@code keepFrom}.
   */
  Cursor open(Subscription subscription, long since, long now, long keepFrom);

  /**
   * Adds the events and replaces the cursor in one transaction. Keeps only the subscription's
   * latest {@code maxEvents}.
   */
  void advance(
      Subscription subscription, Cursor cursor, List<Long> eventTimes, int maxEvents, long now);
}

package dev.headway.internal.trigger;

import dev.headway.internal.io.Hashes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** What the conditions of the type kafka wait for, and where the records that match are stored. */
@ProviderType
public interface TopicSubscriptions {

  /** A project's interest in the records of a topic in which a regular expression is found. */
  record Subscription(long projectId, String topic, String match) {
    /**
     * Identifies the topic and the expression in the store. It is a hash, because the expression
     * may contain a secret.
     */
    public String source() {
      return Hashes.of(topic + "\n" + match);
    }

    /**
     * Returns the expression without a leading {@code .*}, which finds the same records but takes
     * quadratic time on those that do not match.
     */
    public String searchExpression() {
      return match.replaceFirst("^\\.\\*(?![?+*{])", "");
    }
  }

  /**
   * How far a subscription has been read.
   *
   * @param readTime every record that arrived before this time has been read, or is of no interest
   * @param offsets the next offset of each partition. It is empty before the first read
   */
  record Cursor(long readTime, Map<Integer, Long> offsets) {}

  /**
   * Returns the subscriptions of the waiting ticks and of each schedule's next tick, with the time
   * from which records count.
   */
  Map<Subscription, Long> current();

  /** Returns the stored cursor. If there is none, stores one that starts at the given time. */
  Cursor open(Subscription subscription, long since);

  /** Stores one event for each time, and the cursor after them, in one transaction. */
  void advance(Subscription subscription, Cursor cursor, List<Long> eventTimes);

  /** Sets or clears the reason why a subscription is not being read. Waiting ticks show it. */
  void setProblem(Subscription subscription, Optional<String> problem);
}

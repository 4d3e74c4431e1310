package dev.headway.core.notice;

import java.io.IOException;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A service that delivers news of runs by one channel. A flow chooses it with the setting {@code
 * headway.notify.CHANNEL}, whose value is the destination.
 */
@ConsumerType
public interface Notifier {
  String MAIL = "mail";
  String WEBHOOK = "webhook";

  /** What stands before a channel's name in a flow's settings. */
  String PREFIX = "headway.notify.";

  /** The one key with that prefix which names no channel. */
  String ONLY_FAILURES = PREFIX + "only.failures";

  /** Whether a setting chooses a channel. */
  static boolean isChannel(String key) {
    return key.startsWith(PREFIX) && !key.equals(ONLY_FAILURES);
  }

  String channel();

  /**
   * May take its time. After a crash it may be called again for a notice that did arrive.
   *
   * @throws IOException to be called again later
   * @throws UndeliverableException if trying again would not help
   */
  void send(String destination, RunReport run)
      throws IOException, InterruptedException, UndeliverableException;
}

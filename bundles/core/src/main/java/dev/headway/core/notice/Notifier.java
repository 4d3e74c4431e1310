package dev.headway.core.notice;

import java.io.IOException;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * An OSGi service that delivers notices about runs through one channel, such as a chat system. A
 * flow selects the channel with the setting {@code headway.notify.CHANNEL}, whose value is the
 * destination.
 */
@ConsumerType
public interface Notifier {
  /** The name of the built-in channel for mail. */
  String MAIL = "mail";

  /** The name of the built-in channel for webhooks. */
  String WEBHOOK = "webhook";

  /** The prefix of the flow settings that select a channel. The channel's name follows it. */
  String PREFIX = "headway.notify.";

  /** The only setting that starts with {@link #PREFIX} but does not select a channel. */
  String ONLY_FAILURES = PREFIX + "only.failures";

  /** Returns whether a flow setting with this key selects a channel. */
  static boolean isChannel(String key) {
    return key.startsWith(PREFIX) && !key.equals(ONLY_FAILURES);
  }

  /**
   * Returns the name of this service's channel, as it appears after {@link #PREFIX} in a flow's
   * settings.
   */
  String channel();

  /**
   * Delivers one notice. This method may block. After a crash it may be called again for a notice
   * that was already delivered.
   *
   * @param destination the value of the flow's setting for this channel
   * @param run the run that the notice is about
   * @throws IOException if delivery failed and should be retried later
   * @throws UndeliverableException if delivery failed and a retry would not help
   */
  void send(String destination, RunReport run)
      throws IOException, InterruptedException, UndeliverableException;
}

package dev.headway.internal.notice;

import dev.headway.core.notice.Notifier;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The built-in channels that post a notice over HTTP. */
public enum WebhookChannel {
  WEBHOOK,
  SLACK,
  TEAMS,
  GOOGLECHAT,
  DINGTALK,
  FEISHU,
  WECOM,
  PAGERDUTY;

  public static Optional<WebhookChannel> named(String channel) {
    return Stream.of(values()).filter(any -> any.channel().equals(channel)).findFirst();
  }

  public String channel() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The key with which a flow or the site selects the channel. */
  public String key() {
    return Notifier.PREFIX + channel();
  }

  /**
   * Returns a destination as a URL. PagerDuty's destination may be only the key of an integration.
   */
  public String urlOf(String destination) {
    return this == PAGERDUTY && destination.matches("\\w{32}")
        ? "https://events.pagerduty.com/v2/enqueue#" + destination
        : destination;
  }

  public boolean accepts(String destination) {
    return urlOf(destination)
        .matches(this == PAGERDUTY ? "(?i)https?://[^\\s#]+#\\S+" : "(?i)https?://\\S+");
  }

  /** Describes a valid destination, for an error message. */
  public String expectedDestination() {
    return this == PAGERDUTY
        ? "an integration key of 32 characters, or a URL with # and that key at its end"
        : "a URL that starts with https:// or http://";
  }
}

package dev.headway.notify.format;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** A message for an incoming webhook of Slack. */
record SlackFormat() implements WebhookFormat {
  /** Slack truncates a message at 40,000 characters. */
  private static final int MAX_BYTES = 30_000;

  @Override
  public Optional<Request> request(Destination destination, WebhookMessage message, Instant now) {
    return Optional.of(
        new Request(destination.url(), Map.of("text", text(message), "mrkdwn", false)));
  }

  /**
   * Slack reads angle brackets as links and mentions, and a job's output must not be able to notify
   * a channel.
   */
  static String text(WebhookMessage message) {
    return message.text(
        text ->
            text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("@", "@\u200b"),
        MAX_BYTES);
  }

  /** Slack answers {@code ok}, or the name of an error such as {@code channel_is_archived}. */
  @Override
  public Optional<Rejection> rejection(AnswerBody answer) {
    return Optional.of(answer.text().strip())
        .filter(text -> text.matches("[a-z]+(_[a-z]+)+"))
        .map(error -> new Rejection(error, false));
  }
}

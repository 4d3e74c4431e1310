package dev.headway.notify.format;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** A message for a webhook of Google Chat, which refuses any member that it does not know. */
record GoogleChatFormat() implements WebhookFormat {
  /** Google Chat accepts 32,000 bytes in all. */
  private static final int MAX_BYTES = 4000;

  @Override
  public Optional<Request> request(Destination destination, WebhookMessage message, Instant now) {
    return Optional.of(
        new Request(
            destination.url(),
            Map.of("text", message.text(WebhookMessage::withoutMentions, MAX_BYTES))));
  }

  @Override
  public Optional<Rejection> rejection(AnswerBody answer) {
    return answer.member("error", "message").map(message -> new Rejection(message, false));
  }
}

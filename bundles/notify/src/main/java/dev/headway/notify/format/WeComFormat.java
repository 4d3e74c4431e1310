package dev.headway.notify.format;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A text message for a group robot of WeCom. */
record WeComFormat() implements WebhookFormat {
  private static final int MAX_BYTES = 2048;

  /** The service is busy, the robot has sent too many messages, or too many at once. */
  private static final Set<String> TEMPORARY_CODES = Set.of("-1", "45009", "45033");

  @Override
  public Optional<Request> request(Destination destination, WebhookMessage message, Instant now) {
    return Optional.of(
        new Request(
            destination.url(),
            Map.of(
                "msgtype",
                "text",
                "text",
                Map.of("content", message.text(WebhookMessage::withoutMentions, MAX_BYTES)))));
  }

  @Override
  public Optional<Rejection> rejection(AnswerBody answer) {
    return answer.requiredCode("errcode", "errmsg", TEMPORARY_CODES);
  }
}

package dev.headway.notify.format;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A text message for a custom bot of Feishu or Lark, signed if the destination has a secret. */
record FeishuFormat() implements WebhookFormat {
  /** Feishu accepts 20 KB in all. */
  private static final int MAX_BYTES = 3000;

  /** The bot has sent too many messages, or the service is busy. */
  private static final Set<String> TEMPORARY_CODES = Set.of("11232");

  @Override
  public Optional<Request> request(Destination destination, WebhookMessage message, Instant now) {
    // A bot can demand a keyword in each message, and the site's name can serve as that.
    String text =
        "[" + message.site() + "] " + message.text(WebhookMessage::withoutMentions, MAX_BYTES);
    Map<String, Object> body =
        new HashMap<>(Map.of("msg_type", "text", "content", Map.of("text", text)));
    if (!destination.secret().isEmpty()) {
      body.put("timestamp", Long.toString(now.getEpochSecond()));
      // Feishu uses the time and the secret as the key, and signs no data.
      body.put("sign", Hmac.sha256(now.getEpochSecond() + "\n" + destination.secret(), ""));
    }
    return Optional.of(new Request(destination.url(), body));
  }

  @Override
  public Optional<Rejection> rejection(AnswerBody answer) {
    return answer.requiredCode("code", "msg", TEMPORARY_CODES);
  }
}

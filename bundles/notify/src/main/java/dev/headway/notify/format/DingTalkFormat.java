package dev.headway.notify.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A text message for a custom robot of DingTalk, signed if the destination has a secret. */
record DingTalkFormat() implements WebhookFormat {
  private static final int MAX_BYTES = 4000;

  /** The service is busy, or the robot has sent more than 20 messages in a minute. */
  private static final Set<String> TEMPORARY_CODES = Set.of("-1", "130101", "410100");

  @Override
  public Optional<Request> request(Destination destination, WebhookMessage message, Instant now) {
    String url = destination.url();
    if (!destination.secret().isEmpty()) {
      String signature =
          Hmac.sha256(destination.secret(), now.toEpochMilli() + "\n" + destination.secret());
      url +=
          (url.contains("?") ? "&" : "?")
              + "timestamp="
              + now.toEpochMilli()
              + "&sign="
              + URLEncoder.encode(signature, UTF_8);
    }
    // A robot can demand a keyword in each message, and the site's name can serve as that.
    String text =
        "[" + message.site() + "] " + message.text(WebhookMessage::withoutMentions, MAX_BYTES);
    return Optional.of(
        new Request(url, Map.of("msgtype", "text", "text", Map.of("content", text))));
  }

  @Override
  public Optional<Rejection> rejection(AnswerBody answer) {
    return answer.requiredCode("errcode", "errmsg", TEMPORARY_CODES);
  }
}

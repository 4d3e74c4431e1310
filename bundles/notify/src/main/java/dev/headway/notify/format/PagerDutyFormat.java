package dev.headway.notify.format;

import dev.headway.core.notice.RunReport;
import dev.headway.internal.io.Hashes;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An event for version 2 of PagerDuty's Events API. Each run has its own alert, which only a
 * success of that same run resolves, so that one day's success cannot hide another day's failure.
 */
record PagerDutyFormat() implements WebhookFormat {
  private static final int MAX_SUMMARY_BYTES = 1024;
  private static final int MAX_DETAILS_BYTES = 30_000;

  @Override
  public Optional<Request> request(Destination destination, WebhookMessage message, Instant now) {
    RunReport run = message.run();
    if (run.retriedAs() >= 0) {
      // The retry is another run, which raises its own alert if it fails too.
      return Optional.empty();
    }
    String subject = run.id() > 0 ? Long.toString(run.id()) : String.join("\n", message.lines());
    Map<String, Object> event =
        new HashMap<>(
            Map.of(
                "routing_key",
                destination.secret(),
                "event_action",
                message.isSuccess() ? "resolve" : "trigger",
                "dedup_key",
                Hashes.of(String.join("\n", message.site(), run.project(), run.flow(), subject))));
    if (!message.isSuccess()) {
      event.put(
          "payload",
          Map.of(
              "summary",
              WebhookMessage.truncate(message.lines().get(0), MAX_SUMMARY_BYTES),
              "source",
              message.site(),
              "severity",
              "error",
              "group",
              run.project(),
              "component",
              run.flow(),
              "custom_details",
              Map.of("details", message.text(text -> text, MAX_DETAILS_BYTES))));
      message
          .link()
          .ifPresent(
              url -> event.put("links", List.of(Map.of("href", url, "text", "Open the run"))));
    }
    return Optional.of(new Request(destination.url(), event));
  }

  @Override
  public Optional<Rejection> rejection(AnswerBody answer) {
    return answer
        .member("status")
        .filter(status -> !status.equals("success"))
        .map(status -> new Rejection(answer.member("message").orElse(status), false));
  }
}

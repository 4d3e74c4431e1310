package dev.headway.notify.format;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** An Adaptive Card for a workflow or an incoming webhook of Microsoft Teams. */
record TeamsFormat() implements WebhookFormat {
  static final String TYPE = "message";

  /** Teams accepts 28 KB in all, and a message has up to seven lines. */
  private static final int MAX_LINE_BYTES = 1500;

  /** An incoming webhook reports an error in the body of an answer with status 200. */
  private static final Pattern EMBEDDED_STATUS =
      Pattern.compile("Microsoft Teams endpoint returned HTTP error (\\d{3})");

  @Override
  public Optional<Request> request(Destination destination, WebhookMessage message, Instant now) {
    return Optional.of(
        new Request(destination.url(), Map.of("type", TYPE, "attachments", attachments(message))));
  }

  static List<Object> attachments(WebhookMessage message) {
    List<Object> body = new ArrayList<>();
    for (String line : message.lines()) {
      boolean isHeadline = body.isEmpty();
      // A TextRun shows its text as it is, whereas a TextBlock would read it as Markdown.
      body.add(
          Map.of(
              "type",
              "RichTextBlock",
              "inlines",
              List.of(
                  Map.of(
                      "type",
                      "TextRun",
                      "text",
                      WebhookMessage.truncate(line, MAX_LINE_BYTES),
                      "weight",
                      isHeadline ? "bolder" : "default",
                      "color",
                      !isHeadline ? "default" : message.isSuccess() ? "good" : "attention"))));
    }
    Map<String, Object> card =
        Map.of(
            "$schema",
            "http://adaptivecards.io/schemas/adaptive-card.json",
            "type",
            "AdaptiveCard",
            "version",
            "1.2",
            "body",
            body,
            "actions",
            message.link().stream()
                .map(url -> Map.of("type", "Action.OpenUrl", "title", "Open the run", "url", url))
                .toList());
    return List.of(
        Map.of("contentType", "application/vnd.microsoft.card.adaptive", "content", card));
  }

  @Override
  public Optional<Rejection> rejection(AnswerBody answer) {
    return EMBEDDED_STATUS
        .matcher(answer.text())
        .results()
        .findFirst()
        .map(error -> new Rejection(error.group(), error.group(1).matches("429|412|5..")))
        .or(() -> answer.member("error", "code").map(code -> new Rejection(code, false)));
  }
}

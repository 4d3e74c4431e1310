package dev.headway.notify.format;

import dev.headway.core.notice.RunReport;
import dev.headway.core.run.Status;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A run's report as JSON for programs, with a {@code text} for the chat tools that accept Slack's
 * format.
 *
 * @param hasCard whether to add the card for Teams. Microsoft's workflow hosts serve both Teams and
 *     programs that read the report
 */
record ReportFormat(boolean hasCard) implements WebhookFormat {

  private record Report(
      String text,
      @Nullable Long id,
      String project,
      String flow,
      Status status,
      @Nullable String reason,
      String submitUser,
      @Nullable String alert,
      @Nullable String startTime,
      @Nullable String endTime,
      List<RunReport.Failure> failures,
      @Nullable Long retriedAs,
      @Nullable String url,
      @Nullable String type,
      @Nullable List<Object> attachments) {}

  @Override
  public Optional<Request> request(Destination destination, WebhookMessage message, Instant now) {
    RunReport run = message.run();
    return Optional.of(
        new Request(
            destination.url(),
            new Report(
                SlackFormat.text(message),
                run.id() < 0 ? null : run.id(),
                run.project(),
                run.flow(),
                run.status(),
                run.reason(),
                run.submitUser(),
                run.alert(),
                time(run.startTime()),
                time(run.endTime()),
                run.failures(),
                run.retriedAs() < 0 ? null : run.retriedAs(),
                message.link().orElse(null),
                hasCard ? TeamsFormat.TYPE : null,
                hasCard ? TeamsFormat.attachments(message) : null)));
  }

  /** A relay in front of DingTalk or WeCom passes on their errcode. */
  @Override
  public Optional<Rejection> rejection(AnswerBody answer) {
    return answer
        .errorCode("errcode", "errmsg", Set.of())
        .or(() -> new TeamsFormat().rejection(answer).filter(any -> hasCard));
  }

  private static @Nullable String time(long millis) {
    return millis < 0 ? null : Instant.ofEpochMilli(millis).toString();
  }
}

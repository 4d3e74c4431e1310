package dev.headway.notify;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import dev.headway.core.notice.Notifier;
import dev.headway.core.notice.RunReport;
import dev.headway.core.notice.UndeliverableException;
import dev.headway.core.run.Status;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Posts a run's report as JSON. Chat tools show its {@code text}, and programs read the other
 * members.
 */
record WebhookNotifier(CallbackClient callbackClient, NoticeFormatter formatter)
    implements Notifier {
  private static final Gson GSON = new GsonBuilder().disableHtmlEscaping().create();

  private record Message(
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
      @Nullable String url) {}

  @Override
  public String channel() {
    return WEBHOOK;
  }

  @Override
  public void send(String url, RunReport run) throws IOException, UndeliverableException {
    Message message =
        new Message(
            escape(formatter.summary(run)),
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
            formatter.link(run).orElse(null));
    callbackClient.send(
        "POST", url, Map.of("Content-Type", "application/json"), GSON.toJson(message));
  }

  /**
   * Chat tools read angle brackets as links and mentions, and a job's output must not be able to
   * ping a channel.
   */
  private static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("@", "@\u200b");
  }

  private static @Nullable String time(long millis) {
    return millis < 0 ? null : Instant.ofEpochMilli(millis).toString();
  }
}

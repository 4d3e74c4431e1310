package dev.headway.notify;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import dev.headway.core.notice.RunReport;
import dev.headway.core.notice.UndeliverableException;
import dev.headway.internal.notice.Notice;
import dev.headway.internal.notice.WebhookChannel;
import dev.headway.notify.format.AnswerBody;
import dev.headway.notify.format.WebhookFormat;
import java.io.IOException;
import java.time.Clock;
import java.util.Optional;

/** Posts a run's report in the format of one channel. */
record WebhookSender(
    WebhookChannel channel, CallbackClient client, NoticeFormatter formatter, Clock clock)
    implements Channel {
  private static final Gson GSON = new GsonBuilder().disableHtmlEscaping().create();

  @Override
  public String send(String destination, RunReport run) throws IOException, UndeliverableException {
    if (!channel.accepts(destination)) {
      throw new UndeliverableException(
          "%s must be %s.".formatted(channel.key(), channel.expectedDestination()));
    }
    String url = channel.urlOf(destination);
    WebhookFormat format = WebhookFormat.of(channel, Notice.hostOf(url));
    Optional<WebhookFormat.Request> request =
        format.request(
            WebhookFormat.Destination.parse(url), formatter.message(run), clock.instant());
    if (request.isEmpty()) {
      return "Nothing was sent.";
    }
    HttpAnswer answer = client.post(request.get().url(), GSON.toJson(request.get().body()));
    // None of the tools answers with a web page, but a proxy's login page has status 200.
    boolean isWebPage =
        channel != WebhookChannel.WEBHOOK
            && answer.status() == 200
            && answer.body().stripLeading().startsWith("<");
    return answer.check(
        format
            .rejection(new AnswerBody(answer.body()))
            .or(
                () ->
                    Optional.of(
                            new WebhookFormat.Rejection(
                                "a web page, so the URL may be wrong", true))
                        .filter(any -> isWebPage)),
        clock.instant());
  }
}

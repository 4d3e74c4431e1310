package dev.headway.notify.format;

import dev.headway.internal.notice.WebhookChannel;
import java.time.Instant;
import java.util.Optional;

/** The request that one kind of receiver expects, and the form of its errors. */
public interface WebhookFormat {

  /**
   * Where a notice goes.
   *
   * @param secret what followed the {@code #} of the URL. It is a signing secret or an
   *     integration's key, and is empty if there is none
   */
  record Destination(String url, String secret) {
    public static Destination parse(String text) {
      String[] parts = text.split("#", 2);
      return new Destination(parts[0], parts.length > 1 ? parts[1] : "");
    }

    @Override
    public String toString() {
      return "Destination[its URL may hold secrets]";
    }
  }

  /** A POST request, whose body is written as JSON. */
  record Request(String url, Object body) {}

  /** An error that a receiver reports in the body of its answer, whatever the status is. */
  record Rejection(String text, boolean isTemporary) {}

  /** Returns the request to send, or empty if this receiver is not to be told of such a run. */
  Optional<Request> request(Destination destination, WebhookMessage message, Instant now);

  Optional<Rejection> rejection(AnswerBody answer);

  /**
   * Returns the format of a channel. The general webhook uses a tool's own format if its URL is on
   * that tool's host, because those tools refuse or lose the general JSON.
   */
  static WebhookFormat of(WebhookChannel channel, String host) {
    return switch (channel) {
      case SLACK -> new SlackFormat();
      case TEAMS -> new TeamsFormat();
      case GOOGLECHAT -> new GoogleChatFormat();
      case DINGTALK -> new DingTalkFormat();
      case FEISHU -> new FeishuFormat();
      case WECOM -> new WeComFormat();
      case PAGERDUTY -> new PagerDutyFormat();
      case WEBHOOK ->
          switch (host) {
            case "chat.googleapis.com" -> new GoogleChatFormat();
            case "oapi.dingtalk.com" -> new DingTalkFormat();
            case "open.feishu.cn", "open.larksuite.com" -> new FeishuFormat();
            case "qyapi.weixin.qq.com" -> new WeComFormat();

            default ->
                new ReportFormat(
                    host.matches(
                        ".+\\.(webhook\\.office|logic\\.azure|powerplatform)\\.com(:443)?"));
          };
    };
  }
}

package dev.headway.internal.notice;

import dev.headway.core.notice.Notifier;
import dev.headway.core.notice.RunReport;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Something to tell the outside world. It waits in the outbox until it has been delivered. */
public sealed interface Notice {
  long projectId();

  /** Who it is for, in words that hold no secret. */
  String receiver();

  /** An HTTP request that a job's properties spell out. */
  record Callback(
      long projectId, String method, String url, Map<String, String> headers, String body)
      implements Notice {
    @Override
    public String receiver() {
      return hostOf(url);
    }

    @Override
    public String toString() {
      return "Callback[its URL and its headers may hold secrets]";
    }
  }

  /**
   * A run has ended, or has begun to fail.
   *
   * @param channel the {@link Notifier} that delivers it
   * @param destination whatever the channel takes: addresses, a URL
   */
  record RunNews(long projectId, String channel, String destination, RunReport run)
      implements Notice {
    @Override
    public String receiver() {
      return channel.equals(Notifier.WEBHOOK) ? hostOf(destination) : channel;
    }
  }

  /** Mail that a job's own keys have been replaced or restored. */
  record JobEdited(
      long projectId, List<String> recipients, String project, String flow, String job, String user)
      implements Notice {
    @Override
    public String receiver() {
      return Notifier.MAIL;
    }
  }

  /** With its port. The URL may be malformed; delivery says so. */
  private static String hostOf(String url) {
    Matcher host = Pattern.compile("\\w+://(?:[^/?#]*@)?([\\w.:\\[\\]-]{1,260})").matcher(url);
    return host.lookingAt() ? host.group(1).toLowerCase(Locale.ROOT) : "a malformed URL";
  }
}

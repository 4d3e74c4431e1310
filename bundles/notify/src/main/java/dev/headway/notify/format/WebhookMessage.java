package dev.headway.notify.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.notice.RunReport;
import dev.headway.core.run.Status;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * What a notice says, in plain text.
 *
 * @param site the name of the server
 * @param lines what happened, and then to which jobs
 * @param link the address of the run's page, if it has one
 */
public record WebhookMessage(
    String site, List<String> lines, Optional<String> link, RunReport run) {
  private static final String ELLIPSIS = "...";

  /**
   * Returns the lines and the link, with the lines cut so that the result fits in a number of UTF-8
   * bytes.
   */
  String text(UnaryOperator<String> escape, int maxBytes) {
    String end = link.map(url -> "\n" + url).orElse("");
    return truncate(escape.apply(String.join("\n", lines)), maxBytes - end.getBytes(UTF_8).length)
        + end;
  }

  boolean isSuccess() {
    return run.status() == Status.SUCCEEDED && run.alert() == null;
  }

  static String truncate(String text, int maxBytes) {
    if (text.getBytes(UTF_8).length <= maxBytes) {
      return text;
    }
    // The encoder stops before the first character that does not fit whole.
    CharBuffer characters = CharBuffer.wrap(text);
    UTF_8
        .newEncoder()
        .encode(characters, ByteBuffer.allocate(Math.max(0, maxBytes - ELLIPSIS.length())), true);
    return text.substring(0, characters.position()) + ELLIPSIS;
  }

  /**
   * Puts an invisible space into the characters that start a mention or a link, so that a job's
   * output cannot notify a whole group. This is for tools that have no escapes.
   */
  static String withoutMentions(String text) {
    return text.replace("@", "@\u200b").replace("<", "<\u200b");
  }
}

package dev.headway.notify;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.notice.UndeliverableException;
import dev.headway.notify.format.WebhookFormat;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.apache.hc.client5.http.utils.DateUtils;

/**
 * The answer to a callback or a webhook.
 *
 * @param retryAfter the value of the header Retry-After, if there is one
 * @param body the start of the body, or the empty string if it was not read
 */
record HttpAnswer(int status, Optional<String> retryAfter, String body) {
  private static final int MAX_DETAIL_LENGTH = 300;

  /**
   * Returns a sentence about the answer if the request succeeded.
   *
   * @param rejection an error that the body reports
   * @throws IOException if the request may succeed later
   */
  String check(Optional<WebhookFormat.Rejection> rejection, Instant now)
      throws IOException, UndeliverableException {
    String detail =
        rejection
            .map(
                error ->
                    ": "
                        + error
                            .text()
                            .substring(0, Math.min(error.text().length(), MAX_DETAIL_LENGTH))
                            .replaceAll("\\p{Cntrl}+", " ")
                            .replaceFirst("\\.$", ""))
            .orElse("");
    String sentence = "The receiver answered " + status + detail;
    if (status >= 300 && status < 400) {
      // A redirect could lead to a host that is not allowed.
      throw new UndeliverableException(sentence + ", and redirects are not followed.");
    }
    if (status >= 500
        || status == 408
        || status == 429
        || (status < 300 && rejection.filter(WebhookFormat.Rejection::isTemporary).isPresent())) {
      throw new RetryLaterException(
          sentence + ".", retryAfter.map(value -> delay(value.strip(), now)).orElse(Duration.ZERO));
    }
    if (status >= 400 || rejection.isPresent()) {
      throw new UndeliverableException(sentence + ".");
    }
    return sentence + ".";
  }

  /** The header holds a number of seconds or a date. Any other value asks for no delay. */
  private static Duration delay(String value, Instant now) {
    return value.matches("\\d{1,12}")
        ? Duration.ofSeconds(Long.parseLong(value))
        : Duration.between(now, requireNonNullElse(DateUtils.parseStandardDate(value), now));
  }
}

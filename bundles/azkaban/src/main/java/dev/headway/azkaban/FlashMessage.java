package dev.headway.azkaban;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.http.Reply;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** A message that a cookie carries across a redirect to the next page. */
enum FlashMessage {
  SUCCESS("azkaban.success.message"),
  FAILURE("azkaban.failure.message");

  /** A browser drops a cookie over 4 KB, and one URL-encoded character can take nine bytes. */
  private static final int MAX_LENGTH = 400;

  private final String cookie;

  FlashMessage(String cookie) {
    this.cookie = cookie;
  }

  Reply redirectWith(String location, String message) {
    return Reply.redirect(location)
        .withCookie(cookie, URLEncoder.encode(StringUtils.abbreviate(message, MAX_LENGTH), UTF_8));
  }

  Optional<String> read(AzkabanRequest request) {
    try {
      return request.exchange().cookie(cookie).map(value -> URLDecoder.decode(value, UTF_8));
    } catch (IllegalArgumentException e) {
      // An Azkaban server on the same host writes cookies with these names in another encoding.
      return Optional.empty();
    }
  }

  Reply clear(Reply reply) {
    return reply.withoutCookie(cookie);
  }
}

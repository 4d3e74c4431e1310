package dev.headway.auth.login;

import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a request's headers show of the page that it came from. No page can forge those headers. */
enum RequestOrigin {
  OWN_PAGE,
  ELSEWHERE,

  /** A program; or a browser on plain HTTP, if a page told it to leave the referrer out. */
  UNKNOWN;

  /** The public URL is that of a proxy in front of the server, which may change the Host header. */
  static RequestOrigin of(Function<String, Optional<String>> headers, Optional<String> publicUrl) {
    return headers
        .apply("Sec-Fetch-Site")
        .map("same-origin"::equals)
        .or(
            () ->
                headers
                    .apply("Origin")
                    .or(() -> headers.apply("Referer"))
                    .map(RequestOrigin::authority)
                    .map(
                        page ->
                            Stream.concat(
                                    headers.apply("Host").stream(),
                                    publicUrl.map(RequestOrigin::authority).stream())
                                .anyMatch(page::equalsIgnoreCase)))
        .map(isOwn -> isOwn ? OWN_PAGE : ELSEWHERE)
        .orElse(UNKNOWN);
  }

  private static String authority(String url) {
    return url.replaceFirst("^\\w+://([^/?#]*).*", "$1");
  }
}

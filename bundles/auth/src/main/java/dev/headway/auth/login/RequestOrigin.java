package dev.headway.auth.login;

import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Which page a request came from, according to headers that no page can forge. */
enum RequestOrigin {
  OWN_PAGE,
  ELSEWHERE,

  /**
   * The request is from a program, or from a browser on plain HTTP whose page suppressed the
   * referrer.
   */
  UNKNOWN;

  /**
   * The public URL also counts as Headway's own origin, because a proxy in front of the server may
   * change the Host header.
   */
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

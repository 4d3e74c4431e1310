package dev.headway.runtime;

import dev.headway.core.RefusedException;

/** Validates the server URLs that users give. */
public final class ServerUrls {
  public static final String DEFAULT = "http://127.0.0.1:8081";

  private ServerUrls() {}

  /** Returns the URL without a trailing slash, or refuses it if it is malformed. */
  public static String checked(String url) {
    if (!url.matches("https?://[\\w.:\\[\\]-]+(/[\\w./~%-]*)?")) {
      throw RefusedException.invalid(
          "'%s' is not a server's URL, such as %s.".formatted(url, DEFAULT));
    }
    return url.replaceFirst("/+$", "");
  }
}

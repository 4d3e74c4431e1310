package dev.headway.internal.user;

import dev.headway.internal.io.Hashes;

/** What the server and {@code headway login} agree on for single sign-on. */
public final class SingleSignOn {
  /**
   * The header of a reply 401, and of a logout, that gives the URL of {@link #LOGIN}, if the site
   * has single sign-on.
   */
  public static final String HEADER = "Headway-Single-Sign-On";

  public static final String ROOT = "/sso/";
  public static final String LOGIN = ROOT + "login";

  /** Exchanges a code and its verifier for a {@link Grant}. */
  public static final String TOKEN = ROOT + "token";

  /** The token that the command line gets. */
  public record Grant(String user, String tokenId, String token) {}

  private SingleSignOn() {}

  /** Returns what the command line sends through the browser in place of its secret. */
  public static String challengeOf(String verifier) {
    return Hashes.of(verifier);
  }
}

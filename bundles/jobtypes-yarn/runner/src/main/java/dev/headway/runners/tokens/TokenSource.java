package dev.headway.runners.tokens;

import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.Token;

/**
 * A service, or a group of services, that issues delegation tokens. The process is logged in as the
 * site's principal.
 */
interface TokenSource {
  /** Names the service in messages. */
  String name();

  /** Adds tokens for the job's user. Those added before a failure remain. */
  void issue(Credentials credentials) throws Exception;

  void cancel(Token<?> token) throws Exception;
}

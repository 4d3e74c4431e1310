package dev.headway.auth.access;

import dev.headway.core.user.User;

/**
 * Who sent a request.
 *
 * @param isCrossSite whether a page of another site may have made the user's browser send it
 */
public record Caller(User user, boolean isCrossSite) {
  public String name() {
    return user.name();
  }
}

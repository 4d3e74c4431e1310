package dev.headway.auth.access;

import dev.headway.core.user.User;
import java.util.OptionalLong;

/**
 * Who sent a request.
 *
 * @param isCrossSite whether a page of another site may have made the user's browser send it
 * @param uploadsOnlyTo the id of a project, if the request's token may do nothing but upload to it
 */
public record Caller(User user, boolean isCrossSite, OptionalLong uploadsOnlyTo) {

  public Caller(User user, boolean isCrossSite) {
    this(user, isCrossSite, OptionalLong.empty());
  }

  public String name() {
    return user.name();
  }
}
